import type { ColumnTable } from '../table';

/**
 * Ensures that a table's last move is drawn only once. A table that misses a step still holds its
 * last two poses, and blending them in the next tick would play the move again.
 */
export class LastMove {
  readonly #table: ColumnTable;
  #lastStepCount = -1;
  #isMoveDrawn = false;

  constructor(table: ColumnTable) {
    this.#table = table;
  }

  /**
   * The alpha to draw with: the frame's own, or 1 from the first tick that did not step the table.
   *
   * @param hasTicked - Whether a tick has run since the previous frame.
   */
  alphaFor(alpha: number, hasTicked: boolean): number {
    const { steps } = this.#table;
    this.#isMoveDrawn = steps === this.#lastStepCount && (this.#isMoveDrawn || hasTicked);
    this.#lastStepCount = steps;
    return this.#isMoveDrawn ? 1 : alpha;
  }
}
