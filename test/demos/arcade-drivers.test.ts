// The arcade's pipelines under each driver. demos/arcade has the tests of single rules and of the menus.
import { map, NEVER } from 'rxjs';
import { createLoop, type Loop } from 'tickstream';
import { host, predict } from 'tickstream/net';
import { createRunner, formatReplay, simulate, syncTest } from 'tickstream/sim';
import { createNetwork } from 'tickstream/testing';
import { expect, it } from 'vitest';
import { arcade } from '../../demos/arcade/rules/arcade';
import type { Input } from '../../demos/arcade/rules/entities';
import type { State } from '../../demos/arcade/rules/report';
import { runOffline, startPeers } from '../net/peer-rig';
import { describeInBrowser, evaluateInChromium } from '../support/browser';
import { describeInFirefox, evaluateInFirefox } from '../support/firefox';
import { record } from '../support/loops';
import verify from './arcade-replay.fixture';

const LOSSY = { latency: 60, jitter: 15, loss: 0.1 };
const SLOW = { timeout: 120_000 };
const EVERY_EVENT = ['hit', 'hurt', 'kill', 'nova', 'pickup', 'spawn', 'wave'];

/** Flies in circles and fires, with a rest now and then that lets the enemies come close. */
function pilot(tick: number, seat: number): Input {
  const angle = Math.floor(tick / 20) * (seat ? -0.7 : 0.9);
  const isResting = seat === 1 && tick > 300 && tick < 600;
  if (isResting) return arcade.input.neutral;
  return {
    x: Math.cos(angle),
    y: Math.sin(angle),
    fire: tick % 200 < 150,
    nova: tick % 450 === 170,
  };
}

const pilotOn = (loop: Loop, seat: number) =>
  loop.tick$.pipe(map((_, tick) => pilot(tick + 1, seat)));
const typesOf = (events: readonly { type: string }[]) =>
  [...new Set(events.map(({ type }) => type))].sort();

function playLocally(ticks: number) {
  const loop = createLoop({ clock: NEVER, hz: arcade.hz });
  const match = simulate(arcade, { loop, seed: 1, record: true });
  const events = record(match.event$.pipe(map(({ event }) => event)));
  for (const seat of [0, 1]) pilotOn(loop, seat).pipe(match.runAs(seat)).subscribe();
  loop.advance(ticks);
  const replay = match.replay();
  loop.dispose();
  return { replay, events: events.values };
}

it('passes the sync test, with random players who come and go', SLOW, () => {
  expect(syncTest(arcade, { ticks: 400, rollbackTicks: 3 }).warnings).toEqual([]);
});

it('passes the sync test through a fight with every kind of event', SLOW, () => {
  const { replay, events } = playLocally(1500);
  expect(typesOf(events)).toEqual(EVERY_EVENT);
  expect(events).toContainEqual(expect.objectContaining({ type: 'kill', kind: 'brute' }));
  expect(syncTest(arcade, { inputs: replay, rollbackTicks: 1 }).warnings).toEqual([]);
});

it('is lost only when both ships are, and then stands still', () => {
  const runner = createRunner(arcade, { seed: 1 });
  const idle = [arcade.input.neutral, arcade.input.neutral];
  const livesSeen = new Set<string>();
  while (!runner.state.isLost && runner.tick < 3000) {
    runner.step(idle);
    livesSeen.add(
      runner.state.players
        .map(({ lives }) => Math.sign(lives))
        .sort((a, b) => a - b)
        .join(),
    );
  }
  expect([...livesSeen]).toEqual(['1,1', '0,1', '0,0']);
  runner.step(idle);
  const { state } = runner;
  for (let i = 0; i < 60; i++) expect(runner.step(idle)).toEqual([]);
  expect(runner.state).toEqual({ ...state, isLost: true });
});

it('goes on from a save that was made in a hit-stop, as if it had never stopped', () => {
  const start = () => {
    const loop = createLoop({ clock: NEVER, hz: arcade.hz });
    const match = simulate(arcade, { loop, seed: 1 });
    const states = record(
      loop.tick$.pipe(
        map(() => arcade.input.neutral),
        match.run,
      ),
    );
    return { loop, match, now: () => states.values.at(-1)?.current };
  };
  const [first, second] = [start(), start()];
  while (first.now()?.rate !== 0) first.loop.advance(1);
  const frozenAt = first.now()!.time;
  second.match.load(first.match.save());
  for (let tick = 0; tick < 200; tick++) {
    for (const { loop } of [first, second]) loop.advance(1);
    expect(second.now()).toEqual(first.now());
  }
  expect(second.now()!.time).toBeGreaterThan(frozenAt + 1000);
});

it('plays under host and predict on a lossy link', SLOW, () => {
  const network = createNetwork({ seed: 1 });
  const startLoop = () => {
    const loop = createLoop({ clock: network.clock(), hz: arcade.hz });
    loop.start();
    return loop;
  };
  const room = host(arcade, { loop: startLoop(), seed: 1 });
  const truth = new Map<number, State>();
  room.state$.subscribe(({ tick, current }) => truth.set(tick, current));
  const clients = [0, 1].map((seat) => {
    const loop = startLoop();
    const match = predict(arcade, {
      loop,
      server: network.route(LOSSY).to((far) => room.accept(far)),
    });
    let isSteady = false;
    const input$ = pilotOn(loop, seat).pipe(
      map((input) => (isSteady ? arcade.input.neutral : input)),
    );
    const states = record(input$.pipe(match.run));
    return { states, events: record(match.event$), steady: () => (isSteady = true) };
  });

  network.run(8000);
  for (const { steady } of clients) steady();
  network.run(2000);

  // Once no input changes, a client's guesses are right, so it predicts just what the server then finds.
  for (const { states, events } of clients) {
    const { tick, current } = states.values.at(-30)!;
    expect(current).toEqual(truth.get(tick));
    expect(current.players).toHaveLength(2);
    expect(current.score.points).toBeGreaterThan(0);
    const confirmed = events.values.filter(({ status }) => status === 'confirmed');
    expect(typesOf(confirmed.map(({ event }) => event))).toEqual(
      expect.arrayContaining(['kill', 'nova']),
    );
  }
  room.dispose();
});

it('plays under rollback on a lossy link, as it does offline', SLOW, () => {
  const table = startPeers(arcade);
  const peers = [table.host, table.join(LOSSY)];
  peers.forEach((peer, seat) => {
    let tick = 0;
    peer.play = () => pilot(++tick, seat);
  });
  table.run(12_000);

  const offline = runOffline(arcade, table.host.match.replay()).states;
  for (const { confirmed, desyncs, stats } of peers) {
    const { tick, state } = confirmed.values.filter((each) => each.tick < offline.length).at(-1)!;
    expect(tick).toBeGreaterThan(600);
    expect(state).toEqual(offline[tick]);
    expect(state.players).toHaveLength(2);
    expect(state.score.points).toBeGreaterThan(0);
    expect(desyncs.values).toEqual([]);
    expect(stats.values.filter(({ rollbackTicks }) => rollbackTicks > 0).length).toBeGreaterThan(
      10,
    );
  }
});

const fixture = new URL('arcade-replay.fixture.ts', import.meta.url);

/** Records a game in Node, and expects an engine to find all its checksums again. */
async function expectSameChecksums(play: (text: string) => unknown) {
  const text = formatReplay(playLocally(1500).replay);
  const verdict = verify(text);
  expect(verdict.mismatch).toBeUndefined();
  expect(verdict.checked).toBeGreaterThanOrEqual(25);
  expect(await play(text)).toEqual(verdict);
}

it('replays with the recorded checksums in Node', SLOW, () => expectSameChecksums(verify));

describeInBrowser('the arcade’s replay in Chromium', () => {
  it('has the checksums that Node recorded', () =>
    expectSameChecksums((text) => evaluateInChromium(fixture, text)));
});

describeInFirefox('the arcade’s replay in Firefox', () => {
  it('has the checksums that Node recorded', () =>
    expectSameChecksums((text) => evaluateInFirefox(fixture, text)));
});
