import { isSavedChannel, type SavedChannel } from '../commands';
import { isBoolean, isText, isWhole } from '../wire';

/** A player's session in a save. */
export interface SavedSession {
  readonly seat: number;
  readonly user: string | null;
  readonly tokenHash: string;
  readonly commands: SavedChannel;
}

/** The sessions of a match, as data that JSON can hold. Nothing in it can take a seat. */
export interface SavedSessions {
  readonly isLocked: boolean;
  readonly players: readonly SavedSession[];
  readonly kicked: readonly { readonly tokenHash: string; readonly reason: string }[];
}

/** Checks sessions that come from a store, or throws an error that says which part is bad. */
export function readSavedSessions(saved: unknown, seats: readonly number[]): SavedSessions {
  const { isLocked, players, kicked } = fieldsOf(saved);
  if (!isBoolean(isLocked)) throw damaged('isLocked');
  if (!Array.isArray(players)) throw damaged('players');
  if (!Array.isArray(kicked)) throw damaged('kicked');
  const freeSeats = new Set(seats);
  for (const [index, player] of players.entries()) {
    const { seat, user, tokenHash, commands } = fieldsOf(player);
    if (!isWhole(seat) || !freeSeats.delete(seat)) throw damaged(`players[${index}].seat`);
    if (user !== null && typeof user !== 'string') throw damaged(`players[${index}].user`);
    if (!isHash(tokenHash)) throw damaged(`players[${index}].tokenHash`);
    if (!isSavedChannel(commands)) throw damaged(`players[${index}].commands`);
  }
  for (const [index, kick] of kicked.entries()) {
    const { tokenHash, reason } = fieldsOf(kick);
    if (!isHash(tokenHash) || !isText(reason)) throw damaged(`kicked[${index}]`);
  }
  return saved as SavedSessions;
}

function fieldsOf(value: unknown): Record<string, unknown> {
  return (value ?? {}) as Record<string, unknown>;
}

function isHash(value: unknown): value is string {
  return typeof value === 'string' && /^[\da-f]{64}$/.test(value);
}

function damaged(path: string): TypeError {
  return new TypeError(`sessions.${path} is damaged, or does not fit this game`);
}
