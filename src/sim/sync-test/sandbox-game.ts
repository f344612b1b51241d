import { hasStep, type ValidatedSimulation } from '../definition';
import { findDifference } from '../runner';
import { checkedCopy } from './data-checks';
import type { GlobalsSandbox } from './globals-sandbox';
import { readerFault } from './sync-error';

/**
 * Wraps a game so that its functions run inside the sandbox. The wrapper also checks that the views
 * and `entities` leave the state unchanged. Pipelines need no wrapper: the sandbox sees when they
 * run.
 */
export function sandboxGame(
  game: ValidatedSimulation,
  sandbox: GlobalsSandbox,
): ValidatedSimulation {
  const { id, version, hz, seats, input } = game;
  const save = (state: unknown): unknown => sandbox.runHook('save', () => game.save!(state));
  const dataOf = game.save ? save : (state: unknown): unknown => state;

  const runReadOnly = <T>(hook: string, state: unknown, read: () => T): T => {
    // A skewed run repeats a tick, whose first run has made this check.
    if (sandbox.skewed.length) return read();
    const before = checkedCopy(sandbox.tick, 'state', dataOf(state));
    const result = read();
    const change = findDifference(before, dataOf(state));
    if (change) throw readerFault(sandbox.tick, change, hook);
    return result;
  };

  return {
    id,
    version,
    hz,
    seats,
    input,
    // No parser runs here, but a game that has one gets other seats: see `TickSeats`.
    ...(game.commands && { commands: game.commands }),
    ...(game.settings && { settings: game.settings }),
    ...(game.profile && { profile: game.profile }),
    create(seed, settings) {
      const state = sandbox.runHook('create', () => game.create(seed, settings));
      // The runner would refuse an invalid state too, but not with a SyncError.
      if (!game.save && state !== undefined) checkedCopy(0, 'state', state);
      return state;
    },
    step: (state, ...rest) =>
      hasStep(game) ? sandbox.runHook('step', () => game.step(state, ...rest)) : state,
    ...(game.shared && { shared: game.shared.bind(game) }),
    ...(game.rules && { rules: game.rules.bind(game) }),
    ...(game.seatRules && { seatRules: game.seatRules.bind(game) }),
    dispose: (state) => game.dispose?.(state),
    ...(game.save && { save, load: (saved) => sandbox.runHook('load', () => game.load!(saved)) }),
    ...(game.checksum && {
      checksum: (saved) => sandbox.runHook('checksum', () => game.checksum!(saved)),
    }),
    ...(game.replicate && { replicate: game.replicate }),
    ...(game.view && {
      view: (state, seat) => runReadOnly('view', state, () => game.view!(state, seat)),
    }),
    ...(game.spectatorView && {
      spectatorView: (state, seat) =>
        runReadOnly('spectatorView', state, () => game.spectatorView!(state, seat)),
    }),
    ...(game.entities && {
      entities: (state) =>
        runReadOnly('entities', state, () =>
          sandbox.runHook('entities', () => game.entities!(state)),
        ),
    }),
  };
}
