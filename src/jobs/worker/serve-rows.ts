import type { RowJob } from '../definition';
import { Batches, type Status, type TableView, type Ticket } from '../protocol';

/** A worker's part in a parallel-for. Whatever it leaves unclaimed, `complete` runs. */
export function serveRows(ticket: Ticket, job: RowJob, table: TableView, status: Status): void {
  status.countUnread(-1);
  const batches = new Batches(ticket.batches);
  const hasSucceeded = (buffer: ArrayBufferLike): boolean => {
    // Tickets come in order, so one with batches left is one that this worker never got.
    const earlier = new Batches(buffer);
    return earlier.allClaimed && earlier.wait(ticket.batchTimeout) && earlier.succeeded;
  };
  if (batches.allClaimed || !ticket.after.every(hasSucceeded)) return;

  const run = table.runner(job, batches.count, ticket.backs, ticket.args);
  const start = performance.now();
  const ran = status.enter(ticket.id) ? batches.work(run, (error) => batches.report(error)) : 0;
  status.leave(ran, performance.now() - start);
}
