import { AsyncSubject, type Observable } from 'rxjs';
import type { CommandOutcome } from '../commands';

/** Tells a command's sender its outcome. Only the first call counts. */
export type Settle = (outcome: CommandOutcome) => void;

/** The commands of one match whose senders still wait for an outcome. */
export class PendingOutcomes {
  readonly #waiting = new Set<Settle>();

  /** Returns what `send` returns, and the function that settles it. */
  open(): [outcome$: Observable<CommandOutcome>, settle: Settle] {
    const subject = new AsyncSubject<CommandOutcome>();
    const settle: Settle = (outcome) => {
      if (!this.#waiting.delete(settle)) return;
      subject.next(outcome);
      subject.complete();
    };
    this.#waiting.add(settle);
    return [subject.asObservable(), settle];
  }

  settleAll(outcome: CommandOutcome): void {
    for (const settle of this.#waiting) settle(outcome);
  }
}
