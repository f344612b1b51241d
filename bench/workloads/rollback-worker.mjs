// Plays one contender's match for each message. On one thread, the contenders' objects would share
// hidden classes and the game's code, and slow each other several times over.
import { parentPort, workerData } from 'node:worker_threads';
import { asPlainData, asTable, playRollback } from './rollback.mjs';
import { OneBuffer, playRollbackNetcode, SerializedObjects } from './rollback-netcode.mjs';

const { form, match } = workerData;
const ours = (flock) => () => playRollback(flock, match);
const theirs = (Flock) => () => playRollbackNetcode(Flock, match);
const play = {
  table: () => ours(asTable(match.count)),
  plain: () => ours(asPlainData(match.count)),
  drawn: () => ours(asPlainData(match.count, { isDrawn: true })),
  objects: () => theirs(SerializedObjects),
  buffer: () => theirs(OneBuffer),
}[form]();

const answer = async () => parentPort.postMessage(await play());
parentPort.on('message', () => void answer());
