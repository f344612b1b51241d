import type { GameEvent, ValidatedSimulation } from '../definition';
import { findDifference } from '../runner';
import { checkedCopy } from './data-checks';
import type { Watch } from './globals-sandbox';
import { readerFault } from './sync-error';

/** The same game, with its code under the watch, and a check that what may only read does. */
export function watchGame<State, Input, Event extends GameEvent>(
  game: ValidatedSimulation<State, Input, Event>,
  watch: Watch,
): ValidatedSimulation<State, Input, Event> {
  const { id, version, hz, seats, input } = game;
  const save = (state: State): unknown => watch.during('save', () => game.save!(state));
  const dataOf = game.save ? save : (state: State): unknown => state;

  const reading = <T>(hook: string, state: State, read: () => T): T => {
    // Skewed runs are repeats, and this check has been made in the first.
    if (watch.skewed.length) return read();
    const before = checkedCopy(watch.tick, 'state', dataOf(state));
    const result = read();
    const change = findDifference(before, dataOf(state));
    if (change) throw readerFault(watch.tick, change, hook);
    return result;
  };

  return {
    id,
    version,
    hz,
    seats,
    input,
    create(seed) {
      const state = watch.during('create', () => game.create(seed));
      // The runner would refuse it too, but not with a SyncError.
      if (!game.save && state !== undefined) checkedCopy(0, 'state', state);
      return state;
    },
    step: (...args) => watch.during('step', () => game.step(...args)),
    dispose: (state) => game.dispose?.(state),
    ...(game.save && { save, load: (saved) => watch.during('load', () => game.load!(saved)) }),
    ...(game.checksum && {
      checksum: (saved) => watch.during('checksum', () => game.checksum!(saved)),
    }),
    ...(game.view && {
      view: (state, seat) => reading('view', state, () => game.view!(state, seat)),
    }),
    ...(game.entities && {
      entities: (state) =>
        reading('entities', state, () => watch.during('entities', () => game.entities!(state))),
    }),
  };
}
