// Decides which players get a key: any control that is not a pad's.

import type { Bindings } from '../actions';
import { isDeviceAxis } from '../controls';
import type { SeatedPlayer } from './local-player';

type Players<B extends Bindings<B>> = readonly SeatedPlayer<B>[];

/** The players for whom a key acts: its owners, or else the first at the keyboard who repeats it. */
export function usersOf<B extends Bindings<B>>(players: Players<B>, key: string): Players<B> {
  const owners = players.filter(({ place }) => place.owns(key));
  return owners.length ? owners : repeatersOf(players, key).slice(0, 1);
}

/**
 * The players whose actions are told of a key. One that nobody uses goes to everybody at the
 * keyboard, who may be choosing a new key.
 */
export function readersOf<B extends Bindings<B>>(players: Players<B>, key: string): Players<B> {
  const users = usersOf(players, key);
  return players.filter((player) => {
    const { place } = player;
    if (users.includes(player) || place.hasInChord(key)) return true;
    return !users.length && place.hasKeys && !place.binds(key);
  });
}

/**
 * The players at the keyboard who bind a key that is an earlier seat's own. The mouse's axes have
 * none: they would have to wait for their tick in case the owner leaves, and a camera would judder.
 */
export function repeatersOf<B extends Bindings<B>>(players: Players<B>, key: string): Players<B> {
  if (isDeviceAxis(key)) return [];
  return players.filter(({ place }) => place.hasKeys && place.binds(key) && !place.owns(key));
}
