// Several players at one screen, from one stream of control events. Start at
// create-local-players.ts. A `Seat` keeps a player's bindings, and keys.ts shares the keyboard out.
// The `Roster` decides who has which seat and which pad, and changes only as ticks take events. The
// `Router` passes each event on to its player's actions, as early as the owner is certain.

export { rumble, type RumbleOptions } from '../devices';
export {
  createLocalPlayers,
  type LocalPlayers,
  type LocalPlayersOptions,
} from './create-local-players';
export type { LocalPlayer } from './local-player';
