import fc from 'fast-check';
import { mergeMap } from 'rxjs';
import { createRandom, type Random } from 'tickstream/math';
import { NetError, type Transport } from 'tickstream/net';
import { decode, encode } from '../../src/net/wire/codec';
import { anyDamage, anyData, nest } from '../net/wire/any-data';

/** Each has a number of cases, and a check that throws, or else names what became of the case. */
export type Properties = Record<string, { cases: number; check: (random: Random) => string }>;

const NUMBERS = [0, 1, 2, 3, 60, 255, 1e4, 2 ** 24, 2 ** 32, 2 ** 40, 2 ** 48, 2 ** 53 - 1];
const ODDITIES = [-1, -0, 0.5, 1e308, -1e308, Infinity, null, true, '', 'x'.repeat(1024), [], {}];
const data = [...fc.sample(anyData, { seed: 1, numRuns: 100 }), nest(62, 0), nest(68, 0)];
const damages = fc.sample(fc.noBias(anyDamage), { seed: 1, numRuns: 500 });

export const pick = <T>(random: Random, list: readonly T[]) =>
  list[random.int(0, list.length - 1)]!;

/** Bytes of no meaning, or these with a few changed. */
export function damage(random: Random, bytes: Uint8Array): Uint8Array {
  if (random.int(0, 3)) return pick(random, damages)(bytes);
  const length = pick(random, [bytes.length, random.int(0, 40)]);
  return Uint8Array.from({ length }, () => random.int(0, 255));
}

/** A copy of plain data with one part changed, as a rule to another of its kind. */
export function forge(random: Random, value: unknown, isRoot = true): unknown {
  if (!isRoot && !random.int(0, 7)) return pick(random, pick(random, [ODDITIES, data]));
  if (typeof value === 'boolean') return !value;
  if (value instanceof Uint8Array) return spoil(random, value);
  if (typeof value === 'number' && !random.int(0, 2)) return value + random.int(-70, 70);
  if (typeof value !== 'object' || !value) return pick(random, NUMBERS);

  const parts = Object.entries(value);
  const at = random.int(0, Math.max(parts.length - 1, 0));
  const [key, part] = parts[at] ?? ['0', 0];
  if (random.int(0, 9)) parts[at] = [key, forge(random, part, false)];
  else parts.splice(at, 1, ...Array.from({ length: pick(random, [0, 2, 200]) }, () => parts[at]!));
  const kept = parts.filter(Boolean);
  return Array.isArray(value) ? kept.map(([, each]) => each) : Object.fromEntries(kept);
}

/** A message that is arbitrary, damaged, or well formed with a field or two forged. */
export function spoil(random: Random, bytes: Uint8Array): Uint8Array {
  if (!random.int(0, 4)) return damage(random, bytes);
  try {
    const once = forge(random, decode(bytes));
    return encode(random.int(0, 2) ? once : forge(random, once));
  } catch {
    // They were no message, or what was made of them is too deep to be one.
    return damage(random, bytes);
  }
}

/** What happens to each message that comes over a connection. */
export type Tampering = (bytes: Uint8Array) => Uint8Array[];

/** Spoils some messages after the first few: one, a run, or all. A run is told the same lie. */
export function anyTampering(random: Random): Tampering {
  const first = pick(random, [0, 1, random.int(2, 20), random.int(20, 60)]);
  const last = first + pick(random, [1, 5, Infinity, Infinity]);
  const [seed, isFickle, keepsTruth] = [random.uint32(), !random.int(0, 4), !random.int(0, 4)];
  /** The kind of message, by its number; or any. */
  const kind = pick(random, [undefined, 0, 2, 5, -1, -1, -1, -1]);
  let count = 0;
  return (bytes) => {
    const isKind = kind === -1 ? bytes[1]! > 2 : (kind ?? bytes[1]) === bytes[1];
    if (count++ < first || count > last || !isKind) return [bytes];
    const lie = spoil(isFickle ? random : createRandom(seed), bytes);
    return keepsTruth ? [lie, bytes] : [lie];
  };
}

export function tamper(transport: Transport, tampering: Tampering): Transport {
  return {
    message$: transport.message$.pipe(mergeMap(tampering)),
    send: (bytes) => transport.send(bytes),
    close: () => transport.close(),
    now: () => transport.now!(),
  };
}

/** 'refused' for an error of that class, and 'read' for none. Any other is passed on. */
export function outcomeOf(
  read: () => unknown,
  Refusal: new (...args: never[]) => Error = NetError,
) {
  try {
    read();
    return 'read';
  } catch (error) {
    if (error instanceof Refusal) return 'refused';
    throw error;
  }
}
