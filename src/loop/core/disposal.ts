// Disposal cancels. RxJS takes a completion as the cue for a script's next step, so every guard
// that can stop a pipeline has to hear of the disposal before anything completes:
//
//     'cancel'    `disposed$` emits, and state machines end their scopes
//                 the timeline's own streams complete
//     'release'   the library's bindings undo their work, and complete their streams
//
// Each stage reaches all the timelines that are being disposed before the next one starts.
import { Observable, type Subscriber, take } from 'rxjs';
import { forEachOrReport, type StreamSet } from '../../internal/emitter';

export type DisposalStage = 'cancel' | 'release';

/** Numbers the subscriptions to every stage of every timeline. */
let subscriptions = 0;
/** While a 'cancel' stage is running, the completions that wait for its end. */
let postponed: (() => void)[] | undefined;

/** The subscribers that wait for a stage of one timeline's disposal. */
export class Disposal {
  readonly #lifetime: StreamSet;
  readonly #waiting: Partial<Record<DisposalStage, Map<Subscriber<void>, number>>> = {};

  constructor(lifetime: StreamSet) {
    this.#lifetime = lifetime;
  }

  /** Emits once: at that stage, or at once if the disposal has begun. */
  at(stage: DisposalStage): Observable<void> {
    return new Observable<void>((subscriber) => {
      if (this.#lifetime.closeReason) return subscriber.next();
      const waiting = (this.#waiting[stage] ??= new Map());
      waiting.set(subscriber, subscriptions++);
      return () => waiting.delete(subscriber);
    }).pipe(take(1));
  }

  /**
   * Takes timelines through a stage together, in the order of subscription. A pipeline's outer
   * guard subscribes before any guard inside it, so it cancels first, whichever timelines the two
   * are on.
   */
  static reach(stage: DisposalStage, disposals: readonly Disposal[]): void {
    const waiting = disposals.flatMap((disposal) => [...(disposal.#waiting[stage] ?? [])]);
    waiting.sort(([, a], [, b]) => a - b);
    const isOutermost = stage === 'cancel' && !postponed;
    if (isOutermost) postponed = [];
    forEachOrReport(waiting, ([subscriber]) => subscriber.next());
    if (!isOutermost) return;
    const completions = postponed;
    postponed = undefined;
    forEachOrReport(completions ?? [], (complete) => complete());
  }
}

/** Completes a stream of the library's: at once, or after the 'cancel' stage that is running. */
export function afterCancellation(complete: () => void): void {
  if (postponed) postponed.push(complete);
  else complete();
}
