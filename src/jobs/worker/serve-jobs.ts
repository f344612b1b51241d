import { requireObject } from '../../internal/validate';
import { type Job, jobKinds, type RowJob } from '../definition';
import {
  allowOwnPool,
  type FromWorker,
  type Outcome,
  parentPort,
  runJob,
  Status,
  TableView,
  type ToWorker,
} from '../protocol';
import { createCollector } from './collect-garbage';
import { serveRows } from './serve-rows';

/** A second listener would answer each job again, and the pool take that for the next job's result. */
let isServing = false;

/**
 * Makes this thread a worker of a pool. With the import of the jobs, it is the whole of a worker's
 * script, on the web and in Node.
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
  if (isServing) {
    throw new Error(
      'serveJobs: this worker is serving already. Call it once, as serveJobs({ ...some, ...more })',
    );
  }
  isServing = true;
  const tables = new Map<number, TableView>();
  const collectGarbage = createCollector();
  let status: Status | undefined;
  let running: AbortController | undefined;

  port.listen((message) => {
    switch (message.type) {
      case 'status':
        status = new Status(message.buffer);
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
        return serveRows(message, job, tables.get(message.table)!, status!);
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
          isCancelled: () => signal.aborted || !!status?.isCancelled(id),
          resolve: ({ value, transfer }) => send({ value }, transfer),
          reject: (thrown) => send({ thrown }),
        });
      }
    }
  });
  port.send({ type: 'tickstream:ready', jobs: jobKinds(jobs) });
}
