import { requireObject } from '../../internal/validate';
import { type Job, jobKinds, type RowJob } from '../definition';
import {
  BatchCounter,
  type BatchRequest,
  type FromWorker,
  type Outcome,
  runJob,
  SharedWorkerState,
  TableView,
  type ToWorker,
} from '../protocol';
import { allowOwnPool, parentPort } from '../thread';
import { createCollector } from './collect-garbage';

let isServing = false;

/**
 * Makes this thread a worker of a pool. A worker's script needs only this call and the import of
 * the jobs, on the web and in Node.
 *
 *     import * as jobs from './jobs';
 *     serveJobs(jobs);
 */
export function serveJobs(jobs: object): void {
  requireObject('serveJobs', 'jobs', jobs);
  const port = parentPort<ToWorker, FromWorker>();
  if (!port) {
    throw new Error(
      "serveJobs: this is not a worker. Call it in the script that the pool's spawn starts",
    );
  }
  // A second listener would answer each job twice, and the pool would take the second answer for
  // the next job's result.
  if (isServing) {
    throw new Error(
      'serveJobs: this worker is serving already. Call it once, as serveJobs({ ...some, ...more })',
    );
  }
  isServing = true;
  const tables = new Map<number, TableView>();
  const collectGarbage = createCollector();
  let sharedState: SharedWorkerState | undefined;
  let running: AbortController | undefined;

  port.listen((message) => {
    switch (message.type) {
      case 'status':
        sharedState = new SharedWorkerState(message.buffer);
        return;
      case 'table':
        tables.set(message.id, new TableView(message.place));
        return;
      case 'forget':
        tables.delete(message.id);
        return;
      case 'release-heaps':
        return collectGarbage();
      case 'rows': {
        const job = Reflect.get(jobs, message.name) as RowJob;
        return serveRows(message, job, tables.get(message.table)!, sharedState!);
      }
      case 'cancel':
        return running?.abort();
      case 'run': {
        const { id, name, args } = message;
        allowOwnPool();
        const { signal } = (running = new AbortController());
        const start = performance.now();
        const send = (outcome: Outcome, transfer?: readonly object[]): void =>
          port.send(
            { type: 'tickstream:done', outcome, busy: performance.now() - start },
            transfer,
          );
        runJob(Reflect.get(jobs, name) as Job<unknown>, {
          name,
          args,
          signal,
          isCancelled: () => signal.aborted || !!sharedState?.isCancelled(id),
          resolve: ({ value, transfer }) => send({ value }, transfer),
          reject: (thrown) => send({ thrown }),
        });
      }
    }
  });
  port.send({ type: 'tickstream:ready', jobs: jobKinds(jobs) });
}

/** Does a worker's part in a parallel-for. `complete` runs any batches that stay unclaimed. */
function serveRows(
  request: BatchRequest,
  job: RowJob,
  table: TableView,
  sharedState: SharedWorkerState,
): void {
  sharedState.countUnread(-1);
  const batches = new BatchCounter(request.batches);
  const hasSucceeded = (buffer: ArrayBufferLike): boolean => {
    // Requests come in order, so if an earlier job has batches left, this worker never got its
    // request.
    const earlier = new BatchCounter(buffer);
    return earlier.allClaimed && earlier.wait(request.batchTimeout) && earlier.succeeded;
  };
  if (batches.allClaimed || !request.after.every(hasSucceeded)) return;

  const run = table.runner(job, batches.count, request.backBuffers, request.args);
  const start = performance.now();
  const ran = sharedState.enter(request.id)
    ? batches.work(run, (error) => batches.report(error))
    : 0;
  sharedState.leave(ran, performance.now() - start);
}
