import { skipWhile, Subscription, take } from 'rxjs';
import type { LoopRunner } from '../../loop/core';
import { recorderOf } from '../../recording/recorder';

/** How far a recorder has come in running the game again. */
export interface RerunProgress {
  readonly ticksPlayed: number;
  readonly ticks: number;
}

interface RerunEvents {
  readonly started: () => void;
  /** Called after the rerun's last tick, and before the loop has its own clock back. */
  readonly arrived: () => void;
}

/** The progress of the rerun for which this page was reloaded, while that lasts. */
export function rerunProgress(loop: LoopRunner): RerunProgress | undefined {
  const recorder = recorderOf(loop);
  const status = recorder?.status.value;
  return recorder?.seekTick !== undefined && status?.kind === 'playing' ? status : undefined;
}

/** Follows the rerun, if there is one. The recorder may be made at any time before the first frame. */
export function watchRerun(loop: LoopRunner, { started, arrived }: RerunEvents): Subscription {
  const watching = new Subscription();
  const look = (): void => {
    stopLooking();
    if (!rerunProgress(loop)) return;
    started();
    const end$ = recorderOf(loop)!
      .status.asObservable()
      .pipe(
        skipWhile(({ kind }) => kind === 'playing'),
        take(1),
      );
    watching.add(end$.subscribe(arrived));
  };
  const stopLooking = loop.observers.add({ frameStarted: look, tickStarted: look });
  watching.add(stopLooking);
  // After an async set-up, the overlay may be younger than the loop's first frame.
  if (recorderOf(loop)) look();
  return watching;
}
