/**
 * What is wrong with a game:
 *
 *     random     it calls Math.random
 *     clock      it depends on Date or performance.now
 *     outside    it depends on state that no snapshot holds
 *     mutation   a snapshot was changed, or a state that was given for reading
 *     nan        it made a NaN
 *     data       its state or an event is not plain data
 */
export type SyncFault = 'random' | 'clock' | 'outside' | 'mutation' | 'nan' | 'data';

/** What `syncTest` throws for a game that would not stay in sync. */
export class SyncError extends Error {
  override readonly name = 'SyncError';

  constructor(
    readonly fault: SyncFault,
    /** The first tick that was found wrong; 0 for `create`. */
    readonly tick: number,
    /**
     * Such as `state.players[2].x`, `events[0].key`, `entities[1].pose` or `random`, the generator.
     * It is `undefined` if no one field is to blame.
     */
    readonly path: string | undefined,
    problem: string,
    options?: ErrorOptions,
  ) {
    super(`syncTest: at tick ${tick}, ${problem}`, options);
  }
}
