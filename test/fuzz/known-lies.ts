import { toGuest, toHost } from '../../src/net/rollback/peer-protocol';
import { fromServer } from '../../src/net/room/room-protocol';
import { nest } from '../net/wire/any-data';
import type { Properties, Tampering } from './forgery';
import { playPeers, playRoom, type Wiretap } from './scenes';
import { type Story, tell } from './stories';

interface Table<Message> {
  read(bytes: Uint8Array): Message;
  write(message: Message): Uint8Array;
}

/** Writes these fields over those of each message of that type. */
function overwrite<Message extends { type: string }>(
  table: Table<Message>,
  type: Message['type'],
  fields: object,
): Tampering {
  return (bytes) => {
    const message = table.read(bytes);
    return [message.type === type ? table.write({ ...message, ...fields }) : bytes];
  };
}

const once = (check: () => string) => ({ cases: 1, check });
const ending = (error: unknown) => (error instanceof Error ? String(error) : 'went on');
const client = (type: 'welcome' | 'snapshot', fields: object) =>
  once(() =>
    ending(playRoom({ down: overwrite(fromServer, type, fields) }, 500).other.states.error),
  );
const view = (state: unknown, random: unknown = null) =>
  client('snapshot', { base: null, data: [state, [true, true, false], random] });
const guest = (wiretap: Wiretap) =>
  once(() => ending(playPeers(wiretap, 800, { alone: true }).other.states.error));

const LAST = 2 ** 53 - 1;
const LEAP: Story = { start: 2 ** 32, ticks: 1, from: null, offered: 2 ** 32, checked: 0 };

/** What the properties have found, and its like. Each gives how it ended. */
export function knownLies(): Properties {
  return {
    'a snapshot where ticks cannot be counted': client('snapshot', { tick: LAST, arrival: LAST }),
    'a pace without end': client('snapshot', { arrival: LAST }),
    'a seat that the game lacks': client('welcome', { seat: 45 }),
    'a generator that is none': view({ players: [] }, [0, 0, 0, 0]),
    'a state without entities': view(null),
    'a state one level too deep': view({ players: [], more: nest(64, 0) }),
    'a first update of serial 0': guest({ down: overwrite(toGuest, 'update', { serial: 0 }) }),
    'inputs wanted from long ago': guest(tell([LEAP, LEAP, { ...LEAP, from: 1 }])),
    'a snapshot from long ago': guest(tell([LEAP, LEAP, { ...LEAP, start: 2 ** 40, offered: 0 }])),
    'a guest that is always ready, and never plays': once(() => {
      const up = overwrite(toHost, 'report', { ready: true, from: null, tick: LAST });
      const stalled = playPeers({ up }, 5000).host.stats.values.map(({ waitingFor }) =>
        waitingFor.includes(2),
      );
      return `held up ${stalled.filter((is, tick) => is && !stalled[tick - 1]).length} times`;
    }),
  };
}
