import { Observable, take } from 'rxjs';
import { type Audience, join, tell } from '../internal/audience';
import type { Lifetime } from '../internal/lifetime';

/**
 * The stages of a timeline's disposal. Disposal cancels, so everything that can stop a pipeline
 * comes before anything completes. Otherwise a `concat` would take the completion for its cue.
 *
 *     'cancel'    `disposed$` emits, for the user's `takeUntil`
 *     'leave'     state machines leave their states, which ends what is scoped to them
 *                 the timeline's own streams complete
 *     'release'   the library's bindings undo their work, and complete their streams
 *
 * Each stage reaches all the timelines that are being disposed before the next one starts.
 */
export type DisposalStage = 'cancel' | 'leave' | 'release';

/** Those who wait for a stage of one timeline's disposal. */
export class Disposal {
  readonly #lifetime: Lifetime;
  readonly #audiences: Partial<Record<DisposalStage, Audience<void>>> = {};

  constructor(lifetime: Lifetime) {
    this.#lifetime = lifetime;
  }

  /** Emits once: at that stage, or at once if the disposal has begun. */
  at(stage: DisposalStage): Observable<void> {
    return new Observable<void>((subscriber) => {
      if (this.#lifetime.ending) subscriber.next();
      else join((this.#audiences[stage] ??= new Set()), subscriber);
    }).pipe(take(1));
  }

  reach(stage: DisposalStage): void {
    tell(this.#audiences[stage], (subscriber) => subscriber.next());
  }
}
