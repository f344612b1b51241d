// A process that its test suspends for longer than every timeout, while a worker is in a job.
import { writeSync } from 'node:fs';
import { isMainThread, Worker } from 'node:worker_threads';
import { firstValueFrom } from 'rxjs';
import { createLoop, timerClock } from 'tickstream';
import { createHeap, createTable } from 'tickstream/columns';
import { afterTicks, createPool, rowJob, serveJobs } from 'tickstream/jobs';

const TIMEOUT_MS = 1500;
const nap = (ms: number) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);

/** Asks for the suspension, and has a little work left once it is over. */
function workThroughSuspension() {
  nap(100);
  let then = performance.now();
  writeSync(1, 'suspend me\n');
  for (let now = performance.now(); now - then < TIMEOUT_MS; now = performance.now()) {
    then = now;
    nap(5);
  }
  nap(100);
  return 'done';
}

const jobs = {
  ready: () => true,
  work: workThroughSuspension,
  rows: rowJob<{}, Int32Array>((_rows, _from, _to, claimed) => {
    Atomics.store(claimed, 0, 1);
    workThroughSuspension();
  }),
};

async function play(wait: string) {
  const spawn = () => new Worker(new URL(import.meta.url));
  const pool = createPool(jobs, { spawn, size: 1, batchTimeout: TIMEOUT_MS });
  await firstValueFrom(pool.run('ready'));
  if (wait === 'run') return firstValueFrom(pool.run('work', undefined, { timeout: TIMEOUT_MS }));
  if (wait === 'afterTicks') {
    const loop = createLoop({ clock: timerClock(60) });
    loop.start();
    return firstValueFrom(pool.run('work').pipe(afterTicks(loop, 1, { timeout: TIMEOUT_MS })));
  }
  const table = createTable(createHeap({ megabytes: 1 }), { capacity: 1 });
  table.add();
  const claimed = new Int32Array(new SharedArrayBuffer(4));
  const handle = pool.schedule('rows', table, claimed, { inline: 0 });
  while (!Atomics.load(claimed, 0)) nap(1);
  handle.complete();
  return 'done';
}

if (isMainThread) {
  writeSync(1, await play(process.argv[2]!).catch(String));
  process.exit();
} else serveJobs(jobs);
