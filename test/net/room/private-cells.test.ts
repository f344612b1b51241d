import type { Observable } from 'rxjs';
import { createLoop, hold } from 'tickstream';
import { host, predict } from 'tickstream/net';
import * as rules from 'tickstream/rules';
import { defineSimulation, field, type Game, inputLayout } from 'tickstream/sim';
import { createNetwork } from 'tickstream/testing';
import { describe, expect, test } from 'vitest';
import { record } from '../../support/loops';
import { watchSends } from '../room-rig';

const { map, merge, tap } = rules;
type Keeper = (source: Observable<object>, game: Game<unknown>) => Observable<unknown>;

/** Operators that keep the values which pass them. */
const KEEPERS: Record<string, Keeper> = {
  delay: (source, game) => source.pipe(rules.delay(200, game.scheduler)),
  debounceTime: (source, game) => source.pipe(rules.debounceTime(200, game.scheduler)),
  withLatestFrom: (source, game) => game.tick$.pipe(rules.withLatestFrom(source)),
  combineLatest: (source, game) => rules.combineLatest([source, game.input$(0)]),
  scan: (source) => source.pipe(rules.scan((all: object[], each) => [...all, { ...each }], [])),
  mergeMap: (source, game) => source.pipe(rules.mergeMap(() => rules.timer(200, game.scheduler))),
  concatMap: (source, game) => source.pipe(rules.concatMap(() => rules.timer(90, game.scheduler))),
  switchMap: (source, game) => source.pipe(rules.switchMap(() => game.tick$)),
  exhaustMap: (source, game) =>
    source.pipe(rules.exhaustMap(() => rules.timer(200, game.scheduler))),
  'scan after share': (source, game) => KEEPERS.scan!(source.pipe(rules.share()), game),
  'scan after a share with another subscriber': (source, game) => {
    const shared = source.pipe(rules.share());
    return merge(KEEPERS.scan!(shared, game), shared);
  },
  'a branch that subscribes to a share': (source, game) => {
    const shared = game.tick$.pipe(rules.take(1000), rules.share());
    return source.pipe(rules.switchMap(() => shared));
  },
  hold: (source, game) => {
    const held = hold(source, {});
    return game.tick$.pipe(map(() => held.value));
  },
  share: (source, game) => {
    const shared = source.pipe(rules.delay(200, game.scheduler), rules.share());
    return merge(shared, shared);
  },
};

function play(keep: Keeper, hasView: boolean) {
  const game = defineSimulation({
    id: 'whispers',
    version: 1,
    hz: 60,
    seats: 2,
    input: inputLayout({ jump: field.pressed() }),
    commands: { whisper: String },
    create: () => ({ passed: [0, 0], ticks: 0 }),
    // Each seat's rules listen to everyone.
    seatRules: (handle, seat) =>
      merge(
        keep(handle.command$('whisper'), handle).pipe(tap(() => handle.state.passed[seat]!++)),
        keep(handle.seat$(1).pipe(rules.filter(({ status }) => status === 'joined')), handle),
        handle.tick$.pipe(tap(() => seat === 0 && handle.state.ticks++)),
      ),
    ...(hasView && { view: (state: { passed: number[]; ticks: number }) => state }),
  });
  const network = createNetwork({ seed: 1 });
  const start = () => {
    const loop = createLoop({ clock: network.clock(), hz: 60 });
    loop.start();
    return loop;
  };
  const room = host(game, { loop: start(), snapshotRate: 60 });
  const byTick = (state$: typeof room.state$) =>
    record(state$.pipe(map(({ tick, current }) => ({ tick, ...current }))));
  const truth = byTick(room.state$);
  const join = (profile: string) => {
    const received: Uint8Array[] = [];
    const watch = (bytes: Uint8Array) => received.push(bytes);
    const server = network.route({ latency: 20 }).to((far) => room.accept(watchSends(far, watch)));
    const match = predict(game, { loop: start(), server, token: null, profile });
    const states = byTick(match.state$);
    network.run(250);
    return { match, states, heard: () => Buffer.concat(received).toString('latin1') };
  };
  const [bob, ann] = [join('bob'), join('ann-in-secret')];
  for (const text of ['for-the-server', 'for-the-server too']) ann.match.send('whisper', text);
  network.run(500);
  const at = (tick: number) => truth.values.find((each) => each.tick === tick);
  return { bob, ann, at, join, run: (duration: number) => network.run(duration) };
}

describe.each([false, true])('with a view: %s', (hasView) => {
  test.each(Object.keys(KEEPERS))("%s sends nobody another's command or profile", (name) => {
    const { ann, bob, at } = play(KEEPERS[name]!, hasView);
    expect(bob.heard()).not.toMatch(/in-secret|for-the-server/);
    expect([ann.states.error, bob.states.error]).toEqual([undefined, undefined]);
    // The sender predicts all that follows from its own command, and the other pipelines run on.
    const [sender, other] = [ann, bob].map(({ states }) => states.values.slice(-28, -8));
    expect(sender!.at(-1)!.passed[1]).toBeGreaterThan(0);
    expect(sender!.map(({ passed }) => passed[1])).toEqual(
      sender!.map(({ tick }) => at(tick)!.passed[1]),
    );
    expect(other!.map(({ ticks }) => ticks)).toEqual(other!.map(({ tick }) => at(tick)!.ticks));
  });
});

test.each(Object.keys(KEEPERS))("%s sends a seat's next holder no earlier command", (name) => {
  const { ann, join, run } = play(KEEPERS[name]!, false);
  ann.match.dispose();
  run(100);
  const cat = join('cat');
  run(250);
  expect([cat.states.values.length > 10, cat.states.error]).toEqual([true, undefined]);
  expect(cat.heard()).not.toMatch(/in-secret|for-the-server/);
});

test("a seat's next holder predicts its own command, though the last holder sent the same", () => {
  const { ann, at, join, run } = play(KEEPERS.withLatestFrom!, false);
  ann.match.dispose();
  run(100);
  const cat = join('cat');
  cat.match.send('whisper', 'for-the-server too');
  run(500);
  const predicted = cat.states.values.slice(-18, -8);
  expect(predicted).toEqual(predicted.map(({ tick }) => at(tick)));
});
