import { Observable } from 'rxjs';
import { subscribeFor, tryOrReport } from '../../internal/emitter';
import { requireFunction } from '../../internal/validate';
import { requireTimeSource, type TimeSource } from '../../loop/core';
import { requireKnownSlot, type Slot, type TickPhase, tickSlot } from '../../loop/schedule';
import type { Tick } from '../../time/frames';
import { type JobHandle, joinOnThrow, readHandles, type ScheduledJob } from '../pool';

const CALL = 'workerTask';

/**
 * A system that runs on the workers. On each tick the task calls `start` at its slot, and lets
 * other slots run meanwhile. The jobs are joined just before the first slot that must come after
 * the task, or else at the end of its phase. Then the task emits the tick.
 *
 *     slots     bodies   ai   sounds   animation, after both
 *     bodies    start ───────────────┤ emits
 *     ai                 start ──────┤ emits
 *
 * @param slot - The task's slot, whose name is 'workerTask' by default.
 * @param start - Schedules this tick's jobs, and returns their handles if there are any.
 *
 * @example
 * workerTask(world, { name: 'bodies' }, ({ deltaSeconds }) =>
 *   pool.schedule('moveBodies', bodies, { deltaSeconds }),
 * ).subscribe();
 */
export function workerTask(
  time: TimeSource,
  slot: Slot<TickPhase>,
  start: (tick: Tick) => JobHandle | readonly JobHandle[] | undefined,
): Observable<Tick> {
  const node = requireTimeSource(CALL, time);
  requireKnownSlot(CALL, slot);
  const starts = node.ticks(tickSlot(CALL, slot));
  // The join is a second slot of the same name, as late as can be. A slot that must come after that
  // name pulls the join forward.
  const joins = node.ticks(tickSlot(CALL, { ...slot, order: Number.MAX_VALUE }));
  requireFunction(CALL, 'start', start);

  return new Observable((subscriber) => {
    let handles: ScheduledJob[] = [];
    const join = (): ScheduledJob[] => {
      const joined = handles;
      handles = [];
      for (const handle of joined) handle.join();
      return joined;
    };

    // Unsubscribing in mid-tick must leave no job running, and no table locked.
    subscriber.add(() => tryOrReport(join));
    subscribeFor(subscriber, starts, (tick) => {
      handles = joinOnThrow(() => readHandles(CALL, 'what start returns', start(tick)));
      if (subscriber.closed) join();
    });
    subscribeFor(subscriber, joins, (tick) => {
      for (const handle of join()) handle.complete();
      subscriber.next(tick);
    });
  });
}
