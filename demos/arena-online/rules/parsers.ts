// All that enters the rules from outside passes one of these. A parser throws at what it will not
// take, and its result gives the rules the type. A schema of Zod or Valibot would do as well.
import { MAP_NAMES, type MapName } from './maps';

const MAX_NAME_LENGTH = 16;
const MAX_LINE_LENGTH = 120;
export const DEFAULT_KILLS = 5;
const MAX_KILLS = 99;

/** What a player can send, at any time. */
export const commands = {
  say: (data: unknown): string => parseText('A line', data, MAX_LINE_LENGTH),
  rename: parseName,
  pickMap(data: unknown): MapName {
    const map = MAP_NAMES.find((name) => name === data);
    if (!map) throw new Error(`The maps are ${MAP_NAMES.join(', ')}.`);
    return map;
  },
  ready(data: unknown): boolean {
    if (typeof data !== 'boolean') throw new Error('Ready is true or false.');
    return data;
  },
};

/** What a player brings along on joining. */
export function profile(data: unknown): { name: string } {
  return { name: parseName(fieldOf(data, 'name')) };
}

/** What a room is opened with: how many kills win its match. */
export function settings(data: unknown): { kills: number } {
  const kills = fieldOf(data, 'kills') ?? DEFAULT_KILLS;
  if (typeof kills !== 'number' || !Number.isInteger(kills) || kills < 1 || kills > MAX_KILLS) {
    throw new Error(`a match takes from 1 to ${MAX_KILLS} kills`);
  }
  return { kills };
}

function parseName(data: unknown): string {
  return parseText('A name', data, MAX_NAME_LENGTH);
}

/** Markup is let through, since the page shows all text as text. */
function parseText(what: string, data: unknown, maxLength: number): string {
  const text = typeof data === 'string' ? data.replace(/[\s\p{Cc}]+/gu, ' ').trim() : '';
  if (text.length === 0 || text.length > maxLength) {
    throw new Error(`${what} has from 1 to ${maxLength} characters.`);
  }
  return text;
}

function fieldOf(data: unknown, name: string): unknown {
  return typeof data === 'object' && data !== null ? Reflect.get(data, name) : undefined;
}
