// A stand-in for the model, in the four protocols that hosts speak.
import { asData, asList, leavesOf } from '../../model/data.js';
import type { LoopbackReply, LoopbackRequest } from '../../model/program.js';
import type { Data } from '../../model/project.js';

export interface ModelRequest {
  body: Data;
  /** Every string in the request, one after another. */
  text: string;
  /** The names of the tools that it offers. */
  tools: string[];
}

interface ToolCall {
  id: string;
  name: string;
  input: Data;
}

export interface Model {
  requests: ModelRequest[];
  /** Has the model make this call in the next request that offers the tool. Otherwise it answers "ok". */
  callTool(name: string, input: Data): void;
  answer(request: LoopbackRequest): LoopbackReply;
}

const protocols: [path: RegExp, events: (call?: ToolCall) => (Data | string)[]][] = [
  [/\/v1\/messages(\?|$)/, anthropicEvents],
  [/:streamGenerateContent/, geminiEvents],
  [/\/chat\/completions/, chatEvents],
  [/\/responses(\?|$)/, responsesEvents],
];

export function createModel(): Model {
  const requests: ModelRequest[] = [];
  const calls: Omit<ToolCall, 'id'>[] = [];
  return {
    requests,
    callTool: (name, input) => void calls.push({ name, input }),
    answer({ method, url, body: json }) {
      const events = method === 'POST' && url.startsWith('/') && protocols.find(([path]) => path.test(url))?.[1];
      if (!events) return { status: 404, type: 'application/json', body: '{}' };
      const body = asData(JSON.parse(json));
      const added = asList(body.input).flatMap((item) => asList(asData(item).tools));
      const tools = toolNames([...asList(body.tools), ...added]);
      const text = leavesOf(body).filter((leaf) => typeof leaf === 'string');
      requests.push({ body, text: text.join('\n'), tools });
      const call = calls[0] && tools.includes(calls[0].name) ? calls.shift() : undefined;
      const stream = events(call && { ...call, id: `call_${requests.length}` }).map((event) =>
        typeof event === 'string'
          ? `data: ${event}\n\n`
          : `${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`,
      );
      return { status: 200, type: 'text/event-stream', body: stream.join('') };
    },
  };
}

function toolNames(tools: unknown[]): string[] {
  return tools.map(asData).flatMap((tool) => {
    const name = tool.name ?? asData(tool.function).name;
    return [...(typeof name === 'string' ? [name] : []), ...toolNames(asList(tool.functionDeclarations ?? tool.tools))];
  });
}

function anthropicEvents(call?: ToolCall): Data[] {
  const usage = { input_tokens: 1, output_tokens: 1 };
  const [block, delta] = call
    ? [
        { type: 'tool_use', id: call.id, name: call.name, input: {} },
        { type: 'input_json_delta', partial_json: JSON.stringify(call.input) },
      ]
    : [
        { type: 'text', text: '' },
        { type: 'text_delta', text: 'ok' },
      ];
  const id = `msg_${call?.id ?? 'text'}`;
  return [
    { type: 'message_start', message: { id, type: 'message', role: 'assistant', model: 'm', content: [], usage } },
    { type: 'content_block_start', index: 0, content_block: block },
    { type: 'content_block_delta', index: 0, delta },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason: call ? 'tool_use' : 'end_turn' }, usage },
    { type: 'message_stop' },
  ];
}

function geminiEvents(call?: ToolCall): Data[] {
  const part = call ? { functionCall: { name: call.name, args: call.input } } : { text: 'ok' };
  return [{ candidates: [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }] }];
}

function chatEvents(call?: ToolCall): (Data | string)[] {
  const toolCall = call && { name: call.name, arguments: JSON.stringify(call.input) };
  const delta = call
    ? { tool_calls: [{ index: 0, id: call.id, type: 'function', function: toolCall }] }
    : { content: 'ok' };
  return [
    { id: 'c', choices: [{ index: 0, delta: { role: 'assistant', ...delta } }] },
    { id: 'c', choices: [{ index: 0, delta: {}, finish_reason: call ? 'tool_calls' : 'stop' }] },
    '[DONE]',
  ];
}

function responsesEvents(call?: ToolCall): Data[] {
  const item = call
    ? { type: 'function_call', call_id: call.id, name: call.name, arguments: JSON.stringify(call.input) }
    : { type: 'message', id: 'm', role: 'assistant', content: [{ type: 'output_text', text: 'ok' }] };
  return [
    { type: 'response.created', response: { id: 'r' } },
    { type: 'response.output_item.done', item },
    {
      type: 'response.completed',
      response: { id: 'r', usage: { input_tokens: 1, output_tokens: 1, total_tokens: 2 } },
    },
  ];
}
