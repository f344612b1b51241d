import { filter, map } from 'rxjs';
import { createLoop } from 'tickstream';
import { host, predict, type PredictOptions, type RoomSettings } from 'tickstream/net';
import { defineSimulation, field, inputLayout, type Simulation } from 'tickstream/sim';
import type { Context, EventReport, GameEvent } from 'tickstream/sim';
import { type Conditions, createNetwork } from 'tickstream/testing';
import { describe, expect, it } from 'vitest';
import { fromClient, fromServer } from '../../../src/net/room/room-protocol';
import { record } from '../../support/loops';
import { watchSends } from '../room-rig';

const input = inputLayout({ go: field.held(), fire: field.pressed() });
type Input = typeof input.neutral;
const base = { id: 'link', version: 1, hz: 60, seats: 2, input };

/** A room with one client, whose traffic is kept. */
function play<State>(
  game: Simulation<State, Input>,
  link: Conditions,
  { fps = 60, settings = {} as RoomSettings, options = {} as Partial<PredictOptions> } = {},
) {
  const network = createNetwork({ seed: 3 });
  const route = network.route(link);
  const player = { input: (_tick: number): Input => input.neutral, isHidden: false };
  const roomLoop = createLoop({ clock: network.clock(), hz: 60 });
  const clock = network.clock(fps).pipe(filter(() => !player.isHidden));
  const loop = createLoop({ clock, hz: 60 });
  const room = host(game, { loop: roomLoop, seed: 1, ...settings });
  const [down, up] = [[] as Uint8Array[], [] as Uint8Array[]];
  const server = route
    .to((far) => room.accept(watchSends(far, (bytes) => down.push(bytes))))
    .pipe(map((near) => watchSends(near, (bytes) => up.push(bytes))));
  const match = predict(game, { loop, server, ...options });
  let truth!: { tick: number; current: State };
  room.state$.subscribe((states) => (truth = states));
  const ticks = record(
    loop.tick$.pipe(
      map(({ index }) => player.input(index)),
      match.run,
      map(({ tick }) => tick),
    ),
  );
  /** For each snapshot, how many milliseconds old it was when it was read. */
  const ages = record(match.snapshot$.pipe(map(({ tick }) => (truth.tick - tick) / 0.06)));
  const [events, statuses] = [record(match.event$), record(match.status$)];
  roomLoop.start();
  loop.start();
  const run = (duration: number) => network.run(duration);
  return {
    run,
    route,
    room,
    roomLoop,
    loop,
    match,
    player,
    down,
    up,
    ticks,
    ages,
    events,
    statuses,
    truth: () => truth,
  };
}

const bytesOf = (messages: Uint8Array[]) => messages.reduce((sum, { length }) => sum + length, 0);
const KINDS = [
  { reliable: true, loss: 0.01 },
  { reliable: false, loss: 0.05 },
];

/** About 10 kB of delta for each snapshot, which is 200 kB a second. */
const swarm = defineSimulation({
  ...base,
  create: () => ({ xs: Array.from({ length: 1000 }, (_, id) => id + 0.5) }),
  step: ({ xs }) => ({ xs: xs.map((x) => x + 0.1) }),
});
const counter = defineSimulation({
  ...base,
  create: () => ({ presses: 0, walked: 0 }),
  step: ({ presses, walked }, [seat]) => ({
    presses: presses + Number(seat!.input.fire),
    walked: walked + Number(seat!.input.go),
  }),
});
const noisy = (perTick: number) =>
  defineSimulation({
    ...base,
    create: () => ({ count: 0 }),
    step(state, [seat], { emit }) {
      if (seat!.status === 'empty') return state;
      for (let i = 0; i < perTick; i++) emit({ type: 'hit', key: state.count++, owner: 1 });
      return state;
    },
  });

/** It emits that many results of that many bytes in tick 301, which has no snapshot. */
const finale = (count: number, bytes: number) =>
  defineSimulation({
    ...base,
    create: () => ({}),
    step(state, _, { tick, emit }: Context<GameEvent & { text: string }>) {
      for (let key = 0; tick === 301 && key < count; key++) {
        emit({ type: 'result', key, owner: 1, text: 'x'.repeat(bytes) });
      }
      return state;
    },
  });
const confirmedKeys = ({ values }: { values: EventReport<GameEvent>[] }) =>
  values.flatMap(({ status, event }) => (status === 'confirmed' ? event.key : []));

describe.each(KINDS)('on a link with %o', (kind) => {
  it.each([40_000, 125_000])(
    'a room lowers its snapshot rate to fit %i bytes a second',
    (bandwidth) => {
      const { run, ages, ticks, down } = play(swarm, { ...kind, latency: 25, bandwidth });
      run(8000);
      ages.values.length = ticks.values.length = down.length = 0;
      run(10_000);
      expect(bytesOf(down) / 10 / bandwidth).toSatisfy((share) => share > 0.5 && share < 1.02);
      expect(Math.max(...ages.values)).toBeLessThan(1000);
      expect(new Set(ticks.values).size).toBeGreaterThan(570);
    },
  );

  it('a room goes back to its full rate when the link widens, or merely gets longer', () => {
    const { run, route, ages } = play(swarm, { ...kind, loss: 0, latency: 25, bandwidth: 60_000 });
    for (const change of [{ bandwidth: Infinity }, { latency: 150 }]) {
      run(4000);
      route.set(change);
      run(6000);
      ages.values.length = 0;
      run(2000);
      expect(ages.values.length).toBeGreaterThanOrEqual(39);
    }
  });

  it('jitter and loss do not lower the rate', () => {
    const { run, down } = play(swarm, { ...kind, latency: 75, jitter: 20 });
    run(5000);
    down.length = 0;
    run(10_000);
    expect(down.filter((bytes) => bytes.length > 5000).length).toBeGreaterThan(195);
  });

  it('a large first snapshot arrives over a slow link, with progress', () => {
    const map = 'x'.repeat(200_000);
    const game = {
      ...counter,
      create: () => ({ presses: 0, walked: 0, map }),
      step: (s: never) => s,
    };
    const { run, match, ages, statuses } = play(game as never, {
      ...kind,
      latency: 50,
      bandwidth: 8000,
    });
    const progress = record(match.download$);
    run(45_000);
    const shares = progress.values.map(({ received, total }) => received / total);
    expect(shares).toEqual([...shares].sort((a, b) => a - b));
    expect([shares.length > 20, shares.at(-1)]).toEqual([true, 1]);
    expect(statuses.values).toEqual(['connecting', 'playing']);
    expect(ages.values.at(-1)).toBeLessThan(400);
  });

  it('a hundred events a tick keep up, each once and in order', () => {
    const { run, events, truth } = play(noisy(100), { ...kind, latency: 75 });
    run(6000);
    const confirmed = events.values.filter(({ status }) => status === 'confirmed');
    expect(confirmed.findIndex(({ event }, index) => event.key !== index)).toBe(-1);
    expect(truth().tick - confirmed.at(-1)!.tick).toBeLessThan(30);
  });

  it('a tab without frames keeps its seat, and its events come marked as late', () => {
    const { run, player, events, truth, match } = play(noisy(1), { ...kind, loss: 0, latency: 25 });
    const seats = record(match.seat$);
    run(2000);
    expect(events.values.filter(({ late }) => late)).toEqual([]);
    player.isHidden = true;
    run(60_000);
    const shownAt = truth().tick;
    player.isHidden = false;
    run(3000);
    const confirmed = events.values.filter(({ status }) => status === 'confirmed');
    expect(confirmed.findIndex(({ event }, index) => event.key !== index)).toBe(-1);
    const hidden = events.values.filter(({ tick }) => tick > 125 && tick < shownAt - 40);
    expect([hidden.length > 7000, hidden.every(({ late }) => late)]).toEqual([true, true]);
    expect([confirmed.at(-1)!.late, seats.values.at(-1)!.lapses]).toEqual([undefined, 0]);
  });

  it.each([30, 60, 144])('presses that arrive late together each count, at %i fps', (fps) => {
    const { run, route, player, truth } = play(counter, { ...kind, latency: 25 }, { fps });
    let made = 0;
    run(1000);
    player.input = (tick) => ({ go: false, fire: tick % 10 === 0 && ++made > 0 });
    for (let stall = 0; stall < 5; stall++) {
      route.set({ partitioned: true });
      run(600);
      route.set({ partitioned: false });
      run(1500);
    }
    player.input = () => input.neutral;
    run(2000);
    expect([made > 55, truth().current.presses]).toEqual([true, made]);
  });

  it.each([30, 60, 144])(
    'presses each count while a slow room holds the client back, at %i fps',
    (fps) => {
      const { run, roomLoop, player, truth } = play(counter, { ...kind, latency: 40 }, { fps });
      let made = 0;
      run(3000);
      roomLoop.scale = 0.1;
      player.input = (tick) => ({ go: false, fire: tick % 18 === 0 && ++made > 0 });
      run(6000);
      player.input = () => input.neutral;
      roomLoop.scale = 1;
      run(6000);
      expect([made > 15, truth().current.presses]).toEqual([true, made]);
    },
  );

  it.each([3000, 20_000])('presses each count through %i ms without a snapshot', (outage) => {
    const { run, route, player, truth } = play(counter, { ...kind, latency: 25 });
    let made = 0;
    run(1000);
    player.input = (tick) => ({ go: false, fire: tick % 10 === 0 && ++made > 0 });
    route.set({ partitioned: true });
    run(outage);
    route.set({ partitioned: false });
    run(5000);
    player.input = () => input.neutral;
    run(4000);
    expect([made > 40, truth().current.presses]).toEqual([true, made]);
  });

  it.each([3000, 20_000])('presses from an outage of %i ms do not walk the old way', (outage) => {
    const { run, route, player, truth } = play(counter, { ...kind, latency: 40 });
    let made = 0;
    run(3000);
    route.set({ partitioned: true });
    player.input = (tick) => ({ go: true, fire: tick % 10 === 0 && ++made > 0 });
    run(outage - 600);
    player.input = () => input.neutral;
    run(600);
    const { walked } = truth().current;
    route.set({ partitioned: false });
    run(8000);
    expect(truth().current.presses).toBe(made);
    // The last input from before the stall stands in for a round trip, until the live one arrives.
    expect(truth().current.walked - walked).toBeLessThan(7);
  });

  it.each(['latency spike', 'stopped loop'])('a %s does not lengthen the lead', (incident) => {
    const link = { ...kind, loss: 0, latency: 40 };
    const { run, route, loop, player, ticks, truth } = play(counter, link);
    const lead = () => ticks.values.at(-1)! - truth().tick;
    player.input = (tick) => ({ go: tick % 2 === 0, fire: false });
    run(3000);
    const before = lead();
    if (incident === 'stopped loop') loop.stop();
    else route.set({ latency: 240 });
    run(700);
    if (incident === 'stopped loop') loop.start();
    else route.set({ latency: 40 });
    run(5000);
    expect(lead()).toBeLessThanOrEqual(before + 1);
  });

  it('the lead and the rate of inputs recover when a narrow uplink widens', () => {
    const link = { ...kind, loss: 0, latency: 40, bandwidth: 1000 };
    const { run, route, player, ticks, truth, up } = play(counter, link);
    player.input = (tick) => ({ go: tick % 2 === 0, fire: false });
    run(40_000);
    route.set({ bandwidth: Infinity });
    run(35_000);
    up.length = 0;
    run(1000);
    expect(up.length).toBeGreaterThanOrEqual(60);
    expect(ticks.values.at(-1)! - truth().tick).toBeLessThan(8);
  });

  it.each([30, 40, 50])(
    'play stays steady for minutes at 1,000 bytes a second and %i ms, once the limit is found',
    (latency) => {
      const aiming = inputLayout({ go: field.held(), fire: field.pressed(), aim: field.angle() });
      const game = { ...counter, input: aiming } as unknown as typeof counter;
      const { run, player, truth, ticks } = play(game, {
        ...kind,
        loss: 0,
        latency,
        bandwidth: 1000,
      });
      let made = 0;
      player.input = (tick) => ({
        go: true,
        // Presses from before the first snapshot count as one, and would seem to wait for ever.
        fire: ticks.values.length > 0 && tick % 10 === 0 && ++made > 0,
        aim: (tick / 50) % 6,
      });
      run(15_000);
      const { walked } = truth().current;
      const countWaiting = () => made - truth().current.presses;
      const waiting = Array.from({ length: 120 }, () => (run(1000), countWaiting()));
      expect(Math.max(...waiting)).toBeLessThanOrEqual(6);
      expect(waiting.reduce((a, b) => a + b) / waiting.length).toBeLessThan(4);
      expect(truth().current.walked - walked).toBe(120 * 60);
      player.input = () => input.neutral;
      run(3000);
      expect(countWaiting()).toBe(0);
    },
  );

  it('256 presses wait for a snapshot, and the rest count as one', () => {
    const { run, route, player, truth } = play(counter, { ...kind, latency: 25 });
    run(1000);
    route.set({ partitioned: true });
    run(2000);
    player.input = (tick) => ({ go: false, fire: tick % 2 === 0 });
    run(12_000);
    player.input = () => input.neutral;
    route.set({ partitioned: false });
    run(12_000);
    expect(truth().current.presses).toBe(257);
  });

  it.each([1000, 1500])('presses each count, and soon, at %i bytes a second', (bandwidth) => {
    const { run, player, truth } = play(counter, { ...kind, latency: 25, bandwidth });
    let made = 0;
    run(2000);
    player.input = (tick) => ({ go: tick % 2 === 0, fire: tick % 10 === 0 && ++made > 0 });
    const waiting = Array.from({ length: 50 }, () => (run(1000), made - truth().current.presses));
    player.input = () => input.neutral;
    run(5000);
    expect(truth().current.presses).toBe(made);
    expect(waiting.filter((count) => count <= 3).length).toBeGreaterThan(35);
  });

  it.each([false, true])('an unchanged input costs next to nothing (held: %s)', (go) => {
    const { run, player, up, truth } = play(
      counter,
      { ...kind, loss: 0, latency: 75 },
      { fps: 144 },
    );
    player.input = () => ({ go, fire: false });
    run(3000);
    const { walked } = truth().current;
    up.length = 0;
    run(10_000);
    expect(bytesOf(up) / 10).toBeLessThan(450);
    expect(truth().current.walked - walked).toBe(go ? 600 : 0);
  });

  it('a backlog of events on a narrow link does not hold the state up', () => {
    const link = { ...kind, latency: 25, bandwidth: 6000 };
    const { run, route, ages, events, truth } = play(noisy(1), link);
    run(1000);
    route.set({ partitioned: true });
    route.cut();
    run(25_000);
    route.set({ partitioned: false });
    ages.values.length = 0;
    run(5000);
    expect(ages.values.length).toBeGreaterThan(3);
    expect(ages.values[0]).toBeLessThan(1000);
    run(40_000);
    const keys = confirmedKeys(events);
    expect(keys).toEqual([...keys.keys()]);
    expect(truth().current.count - keys.length).toBeLessThan(60);
  });

  it("a long backlog arrives whole before the room's end", () => {
    const { run, route, room, events, truth } = play(noisy(50), { ...kind, latency: 25 });
    run(1000);
    route.set({ partitioned: true });
    run(3000);
    room.dispose();
    route.set({ partitioned: false, loss: 0.3 });
    run(15_000);
    const keys = events.values.flatMap(({ status, event }) =>
      status === 'confirmed' ? event.key : [],
    );
    expect([keys.length, keys.findIndex((key, index) => key !== index)]).toEqual([
      truth().current.count,
      -1,
    ]);
  });

  it.each([
    [1, 50_000, 8000],
    [600, 100, 8000],
    [1, 200_000, 32_000],
    [2000, 5000, Infinity],
  ])('%i last events of %i bytes arrive at %d bytes a second', (count, bytes, bandwidth) => {
    const link = { ...kind, loss: bandwidth < Infinity ? kind.loss : 0, latency: 40, bandwidth };
    const { run, room, events } = play(finale(count, bytes), link);
    room.state$.subscribe(({ tick }) => tick === 301 && room.dispose('over'));
    run(90_000);
    expect(confirmedKeys(events)).toEqual([...Array(count).keys()]);
    expect(events.error).toMatchObject({ fault: 'closed', message: 'predict: over' });
  });

  it.each([1, 3000])('a room that pauses between snapshots tells its %i last events', (count) => {
    const { run, room, roomLoop, match, events, down } = play(finale(count, 100), kind);
    const snapshots = record(match.snapshot$);
    room.state$.subscribe(({ tick }) => tick === 301 && roomLoop.pause());
    run(30_000);
    expect(confirmedKeys(events)).toEqual([...Array(count).keys()]);
    expect(snapshots.values.at(-1)!.tick).toBe(301);
    down.length = 0;
    run(5000);
    expect(down.map((bytes) => fromServer.read(bytes).type)).not.toContain('snapshot');
  });

  it.each([
    [30_000, 40_000],
    [0, 100],
  ])(
    'with a reconnectWindow of %i, a client that is away for %i takes a free seat',
    (reconnectWindow, outage) => {
      const { run, route, match, statuses } = play(counter, kind, {
        settings: { reconnectWindow },
      });
      const seats = record(match.seat$);
      run(1000);
      route.set({ partitioned: true });
      if (!reconnectWindow) route.cut();
      run(outage);
      route.set({ partitioned: false });
      run(6000);
      expect([statuses.values.at(-1), statuses.error, seats.values.at(-1)!.lapses]).toEqual([
        'playing',
        undefined,
        1,
      ]);
    },
  );

  it("the room's last events arrive before its end", () => {
    const { run, room, events, truth } = play(noisy(3), { ...kind, loss: 0.3, latency: 25 });
    run(3010);
    room.dispose('over');
    run(10_000);
    const confirmed = events.values.filter(({ status }) => status === 'confirmed');
    expect(confirmed).toHaveLength(truth().current.count);
    expect(events.error).toMatchObject({ fault: 'closed', message: 'predict: over' });
  });
});

describe('on a reliable link', () => {
  it('no input, event or greeting is sent twice', () => {
    const { run, player, up, down } = play(noisy(2), { reliable: true, latency: 150, loss: 0.02 });
    player.input = (tick) => ({ go: tick % 2 === 0, fire: false });
    run(5000);
    const sent = up.map((bytes) => fromClient.read(bytes));
    const inputs = sent.filter((each) => each.type === 'input');
    expect(bytesOf(inputs.map((each) => each.inputs)) / 9).toSatisfy(
      (count) => count > 200 && count <= inputs.at(-1)!.tick,
    );
    expect(sent.filter(({ type }) => type === 'hello')).toHaveLength(1);
    const keys = down
      .map((bytes) => fromServer.read(bytes))
      .flatMap((each) => (each.type === 'snapshot' ? each.events.map(([, { key }]) => key) : []));
    expect([keys.length > 400, keys]).toEqual([true, [...keys.keys()]]);
  });

  /** The share of ticks in which the room did not have the input that the player gave. */
  function measureLead(link: Conditions, options: Partial<PredictOptions> = {}, settings = {}) {
    const game = defineSimulation({
      ...base,
      create: () => ({ go: false, repeats: 0 }),
      step: (state, [seat]) => ({
        go: seat!.input.go,
        repeats: state.repeats + Number(state.go === seat!.input.go),
      }),
    });
    const { run, player, truth, ticks } = play(
      game,
      { reliable: true, latency: 50, ...link },
      { options, settings },
    );
    player.input = (tick) => ({ go: tick % 2 === 0, fire: false });
    run(1500);
    ticks.values.length = 0;
    run(20_000);
    const { repeats } = truth().current;
    run(20_000);
    const jumps = ticks.values.filter((tick, i) => i > 0 && tick !== ticks.values[i - 1]! + 1);
    const missed = (truth().current.repeats - repeats) / 1200;
    return { missed, jumps, lead: (ticks.values.at(-1)! - truth().tick) / 0.06 };
  }

  it('the input lead grows to cover its stalls, without a jump, and stays short without them', () => {
    const [stalling, clean] = [measureLead({ loss: 0.01 }), measureLead({})];
    expect([stalling.missed < 0.01, stalling.jumps]).toEqual([true, []]);
    expect([clean.missed, clean.lead < 110]).toEqual([0, true]);
  });

  it('spareTicks fixes the lead, and maxDelay bounds it', () => {
    const fixed = measureLead({ loss: 0.01 }, { spareTicks: 1 });
    expect([fixed.missed > 0.02, fixed.lead < 120]).toEqual([true, true]);
    expect(measureLead({ loss: 0.01 }, {}, { maxDelay: 100 }).lead).toBeLessThan(200);
  });
});
