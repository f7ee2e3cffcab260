import type { ServerResponse } from 'node:http';
import { join } from 'node:path';
import { parseJson } from '../../hosts/probes/answers.js';
import type { Wiring } from '../../hosts/stand-ins/entries.js';
import { answerMcp, standInProgram } from '../../hosts/stand-ins/program.js';
import { listenOnLoopback } from '../../io/loopback.js';
import { readLines } from '../../io/read-lines.js';
import { writeTree } from '../../io/write-files.js';
import { asData, mapValues } from '../../model/data.js';
import type { Visit } from '../../model/verdict.js';
import { textTree } from './sandbox.js';

export interface StandIns extends Wiring {
  visits(): Visit[];
  close(): void;
}

/** The stand-in for programs, in `folder`, and the one for remote servers, which speaks streamable HTTP and SSE. */
export async function openStandIns(folder: string): Promise<StandIns> {
  writeTree(folder, textTree({ 'stand-in.cjs': standInProgram }));
  const visits: Visit[] = [];
  const streams = new Map<string, ServerResponse>();
  const { url, close } = await listenOnLoopback(({ method, url: path, headers, body }, response) => {
    const [, id = '', rest] = /^\/([\w-]+)\/?(.*)$/.exec(path) ?? [];
    const answer = answerMcp(asData(parseJson(body)));
    if (id === 'messages') {
      if (answer) streams.get(rest ?? '')?.write(`event: message\ndata: ${JSON.stringify(answer)}\n\n`);
      return response.writeHead(202).end();
    }
    if (!/^(server|hook)-/.test(id) || path.includes('/.well-known/')) return response.writeHead(404).end();
    // SSE begins with a GET. Streamable HTTP begins with a POST, and may be refused a stream.
    const opensSse =
      method === 'GET' && !visits.some((visit) => visit.id === id) && String(headers.accept).includes('event-stream');
    if (method !== 'POST' && !opensSse) return response.writeHead(405).end();
    visits.push({ id, words: [rest ?? ''], values: mapValues(headers, String) });
    if (opensSse) {
      streams.set(id, response.writeHead(200, { 'content-type': 'text/event-stream' }));
      return response.write(`event: endpoint\ndata: /messages/${id}\n\n`);
    }
    return answer
      ? response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(answer))
      : response.writeHead(202).end();
  });
  const portable = (path: string) => (process.platform === 'win32' ? path.replaceAll('\\', '/') : path);
  return {
    node: portable(process.execPath),
    script: portable(join(folder, 'stand-in.cjs')),
    url,
    visits: () => [
      ...visits,
      ...readLines(join(folder, 'visits.jsonl')).flatMap((line) => (parseJson(line) as Visit | undefined) ?? []),
    ],
    close,
  };
}
