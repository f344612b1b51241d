// A server's process has no clients in it. Clients keep what a server drops at once, such as the
// game's entities, and V8 then allocates those in the old generation for the server too. That about
// doubles the cost of a tick, so each side's checked match is played in a worker.
import { once } from 'node:events';
import { parentPort, Worker, workerData } from 'node:worker_threads';

/** The clients make much garbage, and a large young generation lets most of it die there. */
const resourceLimits = { maxYoungGenerationSizeMb: 384 };

/** Returns what the module's `checkMatch` returns for those arguments. */
export async function checkInWorker(moduleUrl, ...args) {
  const worker = new Worker(new URL(import.meta.url), {
    workerData: { moduleUrl, args },
    resourceLimits,
  });
  const [result] = await once(worker, 'message');
  await worker.terminate();
  return result;
}

// The module imports this one, so a top-level `await` would wait for itself.
if (workerData?.moduleUrl) {
  void import(workerData.moduleUrl).then(({ checkMatch }) =>
    parentPort.postMessage(checkMatch(...workerData.args)),
  );
}
