import type { Observable } from 'rxjs';
import { publishTo } from 'tickstream';
import { from, map, mergeMap, take, timer } from 'tickstream/rules';
import type { Arena } from './arena';
import type { Kind, Spawn } from './entities';
import { ARENA_RADIUS, polar, TURN } from './plane';

const FIRST_WAVE = 500;
const WAVE_LENGTH = 10_000;
/** Packs arrive during this much of a wave. The rest is for breath. */
const ASSAULT = 8000;
/** Wave n draws on the first n of these. */
const PACKS: readonly { kind: Kind; size: number }[] = [
  { kind: 'drone', size: 3 },
  { kind: 'dart', size: 3 },
  { kind: 'brute', size: 1 },
  { kind: 'drone', size: 6 },
  { kind: 'dart', size: 5 },
  { kind: 'brute', size: 2 },
  { kind: 'drone', size: 9 },
];

/** Timers on the level's scheduler, so a pause or a hit-stop holds the waves back too. */
export function waves({ world, bus }: Arena, seed: () => number): Observable<Spawn> {
  const packsOf = (wave: number): Observable<Spawn[]> =>
    timer(0, ASSAULT / (wave + 3), world.scheduler).pipe(
      take(wave + 3),
      map((index) => pack(seed(), wave, index)),
    );

  return timer(FIRST_WAVE, WAVE_LENGTH, world.scheduler).pipe(
    map((index) => index + 1),
    publishTo(bus, 'wave'),
    mergeMap(packsOf),
    mergeMap((spawns) => from(spawns)),
    publishTo(bus, 'spawn'),
  );
}

/** A row of one kind along the wall. A wave opens with its newest pack. */
function pack(seed: number, wave: number, index: number): Spawn[] {
  const known = Math.min(wave, PACKS.length);
  const choice = index === 0 ? known - 1 : Math.floor(roll(seed, wave, index, 0) * known);
  const { kind, size } = PACKS[choice]!;
  const angle = roll(seed, wave, index, 1) * TURN;
  return Array.from({ length: size }, (_, place) => ({
    kind,
    at: polar(angle + place * 0.14, ARENA_RADIUS - 2),
  }));
}

/** A number from 0 up to 1 that looks random, and is always the same for the same integers. */
function roll(...keys: number[]): number {
  let hash = 0x2545f491;
  for (const key of keys) {
    hash = Math.imul(hash ^ key, 0x9e3779b1);
    hash = Math.imul(hash ^ (hash >>> 15), 0x85ebca6b);
    hash ^= hash >>> 13;
  }
  return (hash >>> 0) / 2 ** 32;
}
