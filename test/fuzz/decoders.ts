import { createHeap } from 'tickstream/columns';
import type { Random } from 'tickstream/math';
import { formatReplay, parseReplay, ReplayError, type Simulation } from 'tickstream/sim';
import { copyTable } from '../../src/columns/table/copy';
import { tableFromData, tableToData } from '../../src/columns/table/serialize';
import type { ColumnTable } from '../../src/columns/table/table';
import { SnapshotReader } from '../../src/net/client/snapshot-reader';
import { readRecord } from '../../src/net/events/event-record';
import { InputQueue } from '../../src/net/rollback/input-queue';
import { toGuest, toHost } from '../../src/net/rollback/peer-protocol';
import { readBatch, writeBatch } from '../../src/net/room/input-batch';
import { fromClient, fromServer } from '../../src/net/room/room-protocol';
import { Download } from '../../src/net/session/chunked-transfer';
import { inputsIn, readView, Viewpoint } from '../../src/net/snapshots';
import { decode, encode } from '../../src/net/wire/codec';
import { patch } from '../../src/net/wire/delta';
import { requireSimulation } from '../../src/sim/definition';
import { SimulationRunner } from '../../src/sim/runner';
import * as meeting from '../../src/net/signaling/signaling-protocol';
import { brawl } from '../net/brawl';
import { duel } from '../net/duel';
import { createFlock, jumping } from '../sim/games';
import { damage, forge, outcomeOf, pick, type Properties, spoil } from './forgery';
import { damagedItems } from './items';
import { playMeeting, playPeers, playRoom, type Wiretap } from './scenes';

const CASES = 300;

/** The messages of a match, each way. */
function overhear<Scene>(play: (wiretap: Wiretap) => Scene) {
  const [up, down]: [Uint8Array[], Uint8Array[]] = [[], []];
  const keepIn = (list: Uint8Array[]) => (bytes: Uint8Array) => (list.push(bytes), [bytes]);
  return { up, down, scene: play({ up: keepIn(up), down: keepIn(down) }) };
}

const runnerOf = <State, Input>(game: Simulation<State, Input>) =>
  new SimulationRunner('fuzz', requireSimulation('fuzz', game), 1);

/** Every decoder, on what real matches sent, after it has been spoiled. */
export function decoders(): Properties {
  const room = overhear((wiretap) => playRoom(wiretap, 1000));
  const peers = overhear((wiretap) => playPeers(wiretap, 2000));
  const host = overhear((wiretap) => playMeeting(wiretap, 'host'));
  const guest = overhear((wiretap) => playMeeting(wiretap, 'guest'));
  const spectator = overhear((wiretap) => playMeeting(wiretap, 'spectator'));
  const toServer = [host, guest, spectator].flatMap(({ up }) => up);
  const fromMeeting = [host, guest, spectator].flatMap(({ down }) => down);

  const inputs = room.up.map((bytes) => fromClient.read(bytes)).filter((m) => m.type === 'input');
  const snapshots = room.down.map((b) => fromServer.read(b)).filter((m) => m.type === 'snapshot');
  const fromHost = peers.down.map((bytes) => toGuest.read(bytes));
  const streams = fromHost.flatMap((message) => (message.type === 'update' ? message.inputs : []));
  const piece = fromHost.find((message) => message.type === 'chunk')!;
  const { snapshotBytes } = fromHost.flatMap((m) =>
    m.type === 'update' && m.offer ? [m.offer] : [],
  )[0]!;
  const signals = toServer
    .map((bytes) => meeting.toServer.read(bytes))
    .flatMap((message) => ('signal' in message ? [message.signal] : []))
    .concat(WEB_RTC.map((signal) => meeting.signals.write(signal)));
  const reader = new SnapshotReader(0);
  const views = new Map(snapshots.map((message) => [message.tick, reader.read(message)?.data]));
  const deltas = snapshots.filter(({ base }) => base !== null);

  const [duelist, brawler] = [runnerOf(duel as Simulation<unknown, unknown>), runnerOf(brawl)];
  const flock = runnerOf(createFlock(createHeap({ megabytes: 1, simd: false })));
  const flockBefore = new Viewpoint(flock, 0, true).snapshot();
  for (let i = 0; i < 5; i++) flock.step([jumping]);
  const flockView = new Viewpoint(flock, 0, true).snapshot();
  const birds = flock.state.birds as unknown as ColumnTable;
  birds.remove(birds.idAt(1));
  const table = tableToData(birds);
  const replay = formatReplay(peers.scene.host.match.replay());

  /** As the codec would hand it over. */
  const spoilData = (random: Random, value: unknown) => decode(spoil(random, encode(value)));
  const each = (read: (random: Random) => unknown, Refusal?: Parameters<typeof outcomeOf>[1]) => ({
    cases: CASES,
    check: (random: Random) => outcomeOf(() => read(random), Refusal),
  });
  const messages = (table: { read(bytes: Uint8Array): unknown }, real: Uint8Array[]) => {
    // Each kind is as likely as any other, however seldom it is sent.
    const kinds = [...new Set(real.map((bytes) => bytes[1]))];
    const byKind = kinds.map((kind) => real.filter((bytes) => bytes[1] === kind));
    return each((random) => table.read(spoil(random, pick(random, pick(random, byKind)))));
  };

  return {
    codec: messages({ read: decode }, [...room.down, ...peers.down, encode(flockView.data)]),
    'to a room': messages(fromClient, room.up),
    'from a room': messages(fromServer, room.down),
    'to a host': messages(toHost, peers.up),
    'from a host': messages(toGuest, peers.down),
    'to a meeting': messages(meeting.toServer, toServer),
    'from a meeting': messages(meeting.fromServer, fromMeeting),
    signals: messages(meeting.signals, signals),

    'input batches': each((random) => {
      const message = fromClient.read(spoil(random, fromClient.write(pick(random, inputs))));
      const { input } = duelist.game;
      if (message.type !== 'input') return;
      const batch = {
        ...message,
        inputs: pick(random, [message.inputs, damage(random, message.inputs)]),
      };
      readBatch(input, batch, 0, (_, { bytes }) => input.unpack(bytes));
    }),
    'lags with a predicted moment': each((random) => {
      const { input } = duelist.game;
      const lag = { from: 80, to: 82, alpha: 0.5, predicted: 97.25 };
      const batch = writeBatch(
        [{ bytes: input.packedNeutral, lag }, { bytes: input.packedNeutral }],
        100,
      );
      readBatch(input, { inputs: damage(random, batch), tick: 100 }, 0, (tick, { lag }) => {
        if (!((lag?.predicted ?? tick) <= tick)) throw new Error('a moment is after its input');
      });
    }),
    'revealed inputs': each((random) => {
      const { input, seats } = duelist.game;
      const inputs = Array.from({ length: seats }, (_, seat) =>
        seat ? null : input.packedNeutral,
      );
      const view = spoilData(random, [0, [], null, { returns: [], inputs, away: [0] }]);
      for (const { bytes } of inputsIn(duelist.game, view)) if (bytes) input.unpack(bytes);
    }),
    'input logs': each((random) => {
      const { first, bytes } = pick(random, streams);
      const log = new InputQueue(brawler.game);
      log.restart(first);
      const claimed = pick(random, [first, 0, first - 1, 2 ** 53 - 1]);
      log.read({ first: claimed, bytes: damage(random, bytes) }, Infinity);
      for (let tick = first; tick <= log.last; tick++) {
        const input = log.at(tick);
        if (input) brawl.input.unpack(input.bytes);
      }
    }),
    unpack: each(
      (random) => duel.input.unpack(damage(random, duelist.game.input.packedNeutral)),
      RangeError,
    ),
    deltas: each((random) => {
      const { base, data } = pick(random, deltas);
      encode(patch(views.get(base!), spoilData(random, data)));
    }),
    'deltas of tables': each((random) => {
      const delta = decode(flockView.deltaFrom(flockBefore).bytes);
      readView(flock, 5, patch(flockBefore.data, spoilData(random, delta)));
    }),
    views: each((random) => {
      const view = pick(random, [...views.values()]);
      duelist.checksum(readView(duelist, 5, spoilData(random, view)));
    }),
    'views of tables': each((random) => {
      flock.checksum(readView(flock, 5, spoilData(random, flockView.data)));
    }),
    'items of collections': each(damagedItems()),
    'table bytes': each((random) => {
      const [layout, count, pages, rows] = table;
      const ids = (pages[0] as Float64Array).slice();
      new Uint8Array(ids.buffer)[random.int(0, ids.byteLength - 1)] = random.int(0, 255);
      const spoiled = pick(random, [
        [layout, count, { 0: ids }, rows],
        [layout, count, pages, damage(random, rows)],
      ]);
      copyTable(tableFromData(spoiled, birds), birds);
      for (let row = 0; row < birds.count; row++) birds.remove(birds.idAt(row));
    }, RangeError),
    'snapshot pieces': each((random) => {
      const bytes = spoil(random, piece.bytes);
      const download = new Download(
        60,
        pick(random, [bytes.length, bytes.length, 0, 2 ** 16, 2 ** 40]),
      );
      download.nextRequests(0, 100);
      download.receive({ ...piece, bytes, index: pick(random, [0, 0, 0, 1, 2 ** 53 - 1]) }, 0);
      if (!download.isDone) return;
      brawler.checksum(readView(brawler, 60, decode(download.bytes.subarray(0, snapshotBytes))));
      readRecord(download.bytes.subarray(snapshotBytes));
    }),
    parseReplay: each((random) => parseReplay(brawl, spoilLines(random, replay)), ReplayError),
  };
}

/** The signals that a meeting on the relay has no use for. */
const WEB_RTC = [
  { type: 'offer', sdp: 'v=0\r\n' },
  { type: 'answer', sdp: 'v=0\r\n' },
  { type: 'candidate', candidate: 'candidate:1 1 udp 1 127.0.0.1 9 typ host', sdpMid: '0' },
  { type: 'goodbye', fault: 'closed', reason: 'it is over' },
] as const;

function spoilLines(random: Random, text: string): string {
  const bytes = new TextEncoder().encode(text);
  if (random.int(0, 1)) return new TextDecoder().decode(damage(random, bytes));
  const lines = text.trim().split('\n');
  const at = pick(random, [0, random.int(0, lines.length - 1)]);
  const noBigInts = (_: string, value: unknown) => (typeof value === 'bigint' ? 0 : value);
  lines[at] = JSON.stringify(forge(random, JSON.parse(lines[at]!)), noBigInts);
  return lines.join('\n');
}
