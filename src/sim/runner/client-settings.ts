import { MAX_SETTINGS_BYTES, packData, unpackData } from '../commands';
import { type GameEvent, hasView, type ValidatedSimulation } from '../definition';
import type { PackedData } from '../input';
import type { StateStore } from '../state';

/** The members of a runner that decide what its clients get. */
interface Authority {
  readonly call: string;
  readonly game: ValidatedSimulation;
  readonly settings?: PackedData | undefined;
  readonly store: Pick<StateStore<unknown>, 'tableCount'>;
}

/** Stands for settings that a client may not know. No data packs to this text. */
export const WITHHELD_SETTINGS: PackedData = '';

/**
 * The settings for a client's runner: what the game's `settingsView` returns, or else all of them.
 * A game that has only a `view` withholds them, and its clients do not call `create`.
 */
export function settingsForClients(runner: Authority): PackedData | undefined {
  const { call, game, settings } = runner;
  if (settings === undefined) return undefined;
  if (game.settingsView) {
    const visible = game.settingsView(unpackData(settings));
    return packData(`${call}: what settingsView returns`, visible, MAX_SETTINGS_BYTES);
  }
  if (!hasView(game)) return settings;
  if (runner.store.tableCount === 0) return WITHHELD_SETTINGS;
  throw new TypeError(
    `${call}: a client must call create to make this game's tables or world, and a game with a view or replicate sends it no settings. Give the game a settingsView`,
  );
}

/** The game for a client that has no settings. Its state is null until the first snapshot. */
export function withoutCreate<State, Input, Event extends GameEvent>(
  game: ValidatedSimulation<State, Input, Event>,
): ValidatedSimulation<State, Input, Event> {
  const hooks = {
    create: () => null,
    dispose: (state: State) => state === null || game.dispose?.(state),
    entities: game.entities && ((state: State) => (state === null ? [] : game.entities!(state))),
  };
  // The hooks are defined and not assigned, since the game may be frozen.
  return Object.create(game, Object.getOwnPropertyDescriptors(hooks)) as typeof game;
}
