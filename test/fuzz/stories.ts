import { createRandom } from 'tickstream/math';
import { encode } from '../../src/net/wire/codec';
import { writeRuns } from '../../src/net/rollback/input-queue';
import { toGuest, toHost } from '../../src/net/rollback/peer-protocol';
import { brawl } from '../net/brawl';
import type { Wiretap } from './scenes';

/** What a host claims for a few updates. */
export interface Story {
  /** The first tick that it has inputs for, and how many ticks of them each update brings. */
  start: number;
  ticks: number;
  from: number | null;
  /** The ticks of its snapshot, and of its checksum, which is wrong. */
  offered: number;
  checked: number;
}

export const SNAPSHOT = encode([
  brawl.create(1),
  [true, true, false, false],
  createRandom(1).state,
]);
const UPDATES_EACH = 6;

/**
 * A host whose lies hang together, as those of one forged field do not: it says that the match is
 * at any tick, and serves the snapshot that the guest then asks for.
 */
export function tell(stories: Story[], snapshot = SNAPSHOT): Wiretap {
  let [updates, request] = [0, 0];
  let have: readonly number[] = [];
  return {
    up(bytes) {
      const message = toHost.read(bytes);
      if (message.type === 'report') [request, have] = [message.need?.request ?? 0, message.have];
      return [bytes];
    },
    down(bytes) {
      const message = toGuest.read(bytes);
      if (message.type !== 'update') return [bytes];
      const story = stories[Math.floor(updates++ / UPDATES_EACH)] ?? stories.at(-1)!;
      const { start, ticks, from, offered, checked } = story;
      const empty = writeRuns(ticks ? [{ ticks, input: undefined }] : []);
      const record = encode([[0, offered]]);
      const whole = Uint8Array.of(...snapshot, ...record);
      const update = toGuest.write({
        ...message,
        tick: 2 ** 50,
        from,
        inputs: have.map((last) => ({ first: Math.max(last + 1, start), bytes: empty })),
        checksums: [{ tick: checked, checksum: 0 }],
        offer: { request, tick: offered, totalBytes: whole.length, snapshotBytes: snapshot.length },
      });
      return [update, toGuest.write({ type: 'chunk', request, index: 0, bytes: whole })];
    },
  };
}
