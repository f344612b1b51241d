import type { Random } from 'tickstream/math';
import { formatReplay, parseReplay, ReplayError } from 'tickstream/sim';
import {
  checkCommand,
  checkProfile,
  isRefusal,
  packData,
  unpackData,
} from '../../src/sim/commands';
import { frozenShop } from '../sim/fixtures/frozen-shop';
import { recordShop } from '../sim/replay/shop-match';
import { damage, forge, outcomeOf, pick, type Properties } from './forgery';

const CASES = 300;

/** Damages the bytes of some JSON, or forges one of its values. */
function spoilJson(random: Random, json: string): string {
  if (random.int(0, 1))
    return new TextDecoder().decode(damage(random, new TextEncoder().encode(json)));
  const noBigInts = (_: string, value: unknown) => (typeof value === 'bigint' ? 0 : value);
  return JSON.stringify(forge(random, JSON.parse(json)), noBigInts) ?? '';
}

/** The readers of commands and profiles, as they are sent and as a replay holds them. */
export function packedData(): Properties {
  const order = packData('data', { items: ['hat', -0, null], gift: Uint8Array.of(1, 2) }, 2048);
  const lines = formatReplay(recordShop(40).replay).trim().split('\n');
  const verdictOn = (checked: ReturnType<typeof checkCommand | typeof checkProfile>) =>
    isRefusal(checked) ? 'refused' : (unpackData(checked.data), 'read');
  const each = (check: (random: Random) => string) => ({ cases: CASES, check });

  return {
    checkCommand: each((random) => {
      const type = pick(random, ['buy', 'buy', 'say', 'grant', '__proto__']);
      return verdictOn(
        checkCommand(frozenShop, { type, data: spoilJson(random, order) }, 'player'),
      );
    }),
    checkProfile: each((random) => verdictOn(checkProfile({}, spoilJson(random, order), 'client'))),
    'parseReplay, format 2': each((random) => {
      const at = random.int(0, lines.length - 1);
      const text = lines.map((line, i) => (i === at ? spoilJson(random, line) : line)).join('\n');
      return outcomeOf(() => parseReplay(frozenShop, text), ReplayError);
    }),
  };
}
