import { isData } from '../model/data.js';
import { type Log, Refusal, startOf } from '../model/diagnostic.js';
import type { Change } from '../model/disk.js';
import { unportable } from '../model/paths.js';
import type { Manifest } from '../model/project.js';
import { pendingRecordFile, recordFile } from '../model/source-folder.js';
import type { Tree } from '../model/tree.js';
import type { Place } from './build.js';
import type { Hashes } from './output-record.js';
import { syncFolder } from './sync-folder.js';

/** What `pack` wrote into a release folder. The tag workflow reads `version` from it. */
interface ReleaseRecord extends Pick<Manifest, 'name' | 'version'> {
  format: 1;
  assets: Hashes;
}

export interface PackPlan {
  changes: Change[];
  record: string;
}

/** The changes that make the release folder hold `files` and nothing older of ours. */
export function planPack({ name, version }: Manifest, files: Tree, place: Place, log: Log): PackPlan {
  const [written = {}, pending = {}] = [recordFile, pendingRecordFile].map((file) => readAssets(file, name, place));
  const { disk, show } = place;
  const { changes, blocked, hashes } = syncFolder(files, '', disk, { written, pending, keepsEdited: false });
  for (const path of blocked) {
    log.error('not-ours', {
      message: `hostpack did not write ${show(path)} as it stands, and needs its place.`,
      fix: 'Move it away, or choose another folder with --out.',
    });
  }
  const accounted = new Set([...files.keys(), ...changes.map(({ path }) => path)]);
  for (const path of disk.filesBelow('')) {
    if (accounted.has(path) || !/^[^/]+\.(tar\.gz|zip|mcpb)$/.test(path)) continue;
    log.warning('stray-asset', {
      message: `${show(path)} is no part of this release. It is kept, because hostpack did not write it as it stands.`,
      fix: 'Delete it, or upload only the files that SHA256SUMS lists.',
    });
  }
  const record: ReleaseRecord = { format: 1, name, version, assets: hashes };
  return { changes, record: `${JSON.stringify(record, null, 1)}\n` };
}

/** A record may come from a cloned repository, so every name in it is checked. */
function readAssets(file: string, name: string, { disk, show }: Place): Hashes | undefined {
  if (disk.kindOf(file) !== 'file') return undefined;
  const at = startOf(show(file));
  const damaged = (reason: string, fix = 'Delete the whole release folder, and pack again.') =>
    new Refusal('bad-record', { message: `The record of the release folder ${reason}.`, fix, at });
  const taken = (by: string) =>
    new Refusal('bad-output-folder', {
      message: `The folder ${show('')} holds ${by}.`,
      fix: 'Choose another folder with --out.',
      at,
    });
  let record: unknown;
  try {
    record = JSON.parse(disk.read(file).bytes.toString());
  } catch {
    throw damaged('is not JSON');
  }
  if (!isData(record)) throw damaged('has the wrong shape');
  if (Number(record.format) > 1) throw damaged('was written by a newer hostpack', 'Upgrade hostpack.');
  if ('targets' in record) throw taken('the output of `hostpack build`');
  if (record.format !== 1 || !isData(record.assets)) throw damaged('has the wrong shape');
  if (record.name !== name) throw taken(`a release of \`${record.name}\`, not of \`${name}\``);
  for (const [asset, hash] of Object.entries(record.assets)) {
    if (typeof hash !== 'string' || asset.includes('/') || unportable(asset))
      throw damaged(`names ${asset}, which is not a file of that folder`);
  }
  return record.assets as Hashes;
}
