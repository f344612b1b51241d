import type { Observable, Observer, Subscription } from 'rxjs';
import { type Cell, pieceStream } from '../../internal/cells';
import { RunningEffect } from '../../time/effects';
import { type Frame, restoreCounter, saveCounter } from '../../time/frames';

/** An effect in a match's rules. A cell keeps its time, its factor and the state of its operators. */
export class SavedEffect extends RunningEffect {
  readonly cell: Cell;

  constructor(cell: Cell, onChange: () => void) {
    super(onChange);
    this.cell = cell;
    const saved = cell.track(() => ({ counter: saveCounter(this.counter), factor: this.factor }));
    if (!saved) return;
    restoreCounter(this.counter, saved.counter);
    this.factor = saved.factor;
  }

  protected override frames(): Observable<Frame> {
    return pieceStream(this.cell.host, 'frames', super.frames());
  }

  protected override subscribe(
    factors: Observable<number>,
    observer: Observer<number>,
  ): Subscription {
    return this.cell.subscribe(factors, observer);
  }
}
