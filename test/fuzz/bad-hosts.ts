import type { Random } from 'tickstream/math';
import { NetError } from 'tickstream/net';
import { anyTampering, pick, type Properties, spoil } from './forgery';
import { ECHOES, playMeeting, playPeers, playRoom, RulesError, type Wiretap } from './scenes';
import { SNAPSHOT, type Story, tell } from './stories';

function ending(...errors: unknown[]): string {
  for (const error of errors) {
    if (error !== undefined && !(error instanceof NetError || error instanceof RulesError))
      throw error;
  }
  return errors.some(Boolean) ? 'ended' : 'went on';
}

/** Whatever its host sends, a client or a guest plays on, or ends with a `NetError`. */
export function badHosts(): Properties {
  const guest = (wiretap: Wiretap, duration: number) =>
    ending(playPeers(wiretap, duration, { alone: true }).other.states.error);
  return {
    client: {
      cases: 25,
      check(random) {
        const { other, drawn } = playRoom({ down: anyTampering(random) }, 800);
        return ending(other.states.error, drawn.error);
      },
    },
    guest: { cases: 20, check: (random) => guest({ down: anyTampering(random) }, 1400) },
    'guest of a host that makes it all up': {
      cases: 25,
      check: (random) => guest(makeItUp(random), 800),
    },
    'peers at a meeting': {
      cases: 40,
      check(random) {
        const who = pick(random, ['host', 'guest'] as const);
        const { errors, other } = playMeeting({ down: anyTampering(random) }, who);
        // A line that broke is a plain error, so that `rollback` tries again.
        ending(...errors.filter((error) => (error as Error | undefined)?.constructor !== Error));
        return other.length < ECHOES ? 'ended' : 'went on';
      },
    },
  };
}

const TICKS = [0, 1, 2, 60, 700, 2 ** 32, 2 ** 48 - 1, 2 ** 53 - 1];

function makeItUp(random: Random): Wiretap {
  const anyTick = () => pick(random, TICKS);
  const stories = Array.from({ length: 8 }, (): Story => {
    const start = anyTick();
    const [from, offered] = [pick(random, [null, anyTick()]), pick(random, [start, anyTick()])];
    const checked = pick(random, [offered, anyTick()]);
    return { start, ticks: pick(random, [0, 1, 128]), from, offered, checked };
  });
  return tell(stories, random.int(0, 3) ? SNAPSHOT : spoil(random, SNAPSHOT));
}
