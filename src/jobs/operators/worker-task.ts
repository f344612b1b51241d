import { Observable } from 'rxjs';
import { tryOrReport } from '../../internal/emitter';
import { requireFunction } from '../../internal/validate';
import { requireTimeSource, type TimeSource } from '../../loop/core';
import { requireKnownSlot, type Slot, type TickPhase, tickSlot } from '../../loop/schedule';
import type { Tick } from '../../time/frames';
import { type HandleNode, type JobHandle, joinOnThrow, readHandles } from '../pool';

const CALL = 'workerTask';

/**
 * A system that runs on the workers. On each tick it calls `start` at its slot, and lets other
 * slots run. It is joined just before the first slot that must come after it, or else at the end
 * of its phase, and then it emits the tick.
 *
 *     slots     bodies   ai   sounds   animation, after both
 *     bodies    start ───────────────┤ emits
 *     ai                 start ──────┤ emits
 *
 * @param slot - Its name is 'workerTask' by default.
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
  // A second slot of the same name, as late as can be: whatever needs that name pulls it forward.
  const joins = node.ticks(tickSlot(CALL, { ...slot, order: Number.MAX_VALUE }));
  requireFunction(CALL, 'start', start);

  return new Observable((subscriber) => {
    let handles: HandleNode[] = [];
    const join = (): HandleNode[] => {
      const joined = handles;
      handles = [];
      for (const handle of joined) handle.join();
      return joined;
    };
    const follow = (ticks: Observable<Tick>, act: (tick: Tick) => void): void => {
      const next = (tick: Tick): void => {
        try {
          act(tick);
        } catch (error) {
          subscriber.error(error);
        }
      };
      const error = (cause: unknown): void => subscriber.error(cause);
      subscriber.add(ticks.subscribe({ next, error, complete: () => subscriber.complete() }));
    };

    // An end in mid-tick leaves no job running, and no table locked.
    subscriber.add(() => tryOrReport(join));
    follow(starts, (tick) => {
      handles = joinOnThrow(() => readHandles(CALL, 'what start returns', start(tick)));
      if (subscriber.closed) join();
    });
    follow(joins, (tick) => {
      for (const handle of join()) handle.complete();
      subscriber.next(tick);
    });
  });
}
