// node main.fixture.mjs <group> <runs> <megabytes>
//
// Names each case on stdout before it starts, and ends with the tally.
import { writeSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { getHeapStatistics } from 'node:v8';
import { createRandom } from 'tickstream/math';
import { badGuests } from './bad-guests';
import { badHosts } from './bad-hosts';
import type { Tally } from './capped';
import { colyseus } from './colyseus';
import { decoders } from './decoders';
import type { Properties } from './forgery';
import { knownLies } from './known-lies';
import { packedData } from './packed-data';
import { rooms } from './rooms';
import { sessions } from './sessions';
import { peers } from './peers';
import { viewers } from './viewers';

const hoard: unknown[] = [];
const plant = (bomb: () => unknown) => (): Properties => ({
  bomb: { cases: 1, check: () => String(bomb()) },
});
const groups: Record<string, () => Properties> = {
  decoders,
  badGuests,
  badHosts,
  knownLies,
  packedData,
  rooms,
  sessions,
  peers,
  viewers,
  colyseus,
  heapBomb: plant(() => {
    for (;;) hoard.push(Array.from({ length: 1e5 }, () => 0.5));
  }),
  bufferBomb: plant(() => new Uint8Array(2 ** 30).length),
  timeBomb: plant(() => {
    for (;;);
  }),
  lateBomb: plant(() => setTimeout(() => JSON.parse(''))),
};

// A meeting survives an error that nobody meant, and logs it. Here that is still a failure.
console.error = (...parts: unknown[]) => {
  throw parts.at(-1);
};

const [group, runs, megabytes] = process.argv.slice(2);
const external = () => getHeapStatistics().external_memory / 2 ** 20;
const tally: Tally = {};

for (const [name, { cases, check }] of Object.entries(groups[group!]!())) {
  const outcomes: Tally[string] = (tally[name] = {});
  for (let seed = 1; seed <= cases * Number(runs); seed++) {
    writeSync(1, `${name}, seed ${seed}\n`);
    const before = external();
    const outcome = check(createRandom(seed));
    outcomes[outcome] = (outcomes[outcome] ?? 0) + 1;
    // Buffers lie outside the heap, and its cap.
    const taken = Math.round(external() - before);
    if (taken > Number(megabytes)) throw new Error(`it took ${taken} MB of buffers`);
    // RxJS throws from a timer what no subscriber has caught. Matches are few enough to wait for.
    if (group !== 'decoders') await sleep();
  }
}
writeSync(1, `${JSON.stringify(tally)}\n`);
