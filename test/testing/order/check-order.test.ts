import {
  combineLatest,
  filter,
  ignoreElements,
  map,
  merge,
  mergeMap,
  type Observable,
  scan,
  Subject,
  take,
  tap,
  timer,
} from 'rxjs';
import {
  button,
  createActions,
  type ControlEvent,
  type Loop,
  type Slot,
  type TickPhase,
  withActions,
} from 'tickstream';
import { afterTicks } from 'tickstream/jobs';
import { createRandom } from 'tickstream/math';
import { host, predict, rollback, type Transport } from 'tickstream/net';
import * as rules from 'tickstream/rules';
import { defineSimulation, field, inputLayout, simulate } from 'tickstream/sim';
import { checkOrder, createNetwork, inputScript } from 'tickstream/testing';
import { describe, expect, it } from 'vitest';
import { createGame, playRoughly, startRecording } from '../../recording/rig';

const SHORT = { duration: 300, step: 10 };

type System = (state: { x: number }, tick: number) => unknown;
type Systems = readonly (readonly [Slot<TickPhase>, System])[];
const add: System = (state) => (state.x += 1);
const double: System = (state) => (state.x = (state.x * 2) % 1009);
const idle: System = () => undefined;

/** A game whose systems share one number, which is its result at the end of each tick. */
const sharing = (systems: Systems) => (loop: Loop) => {
  const state = { x: 1 };
  for (const [slot, run] of systems) loop.ticks(slot).subscribe(({ index }) => run(state, index));
  return loop.ticks({ name: 'result', phase: 'post' }).pipe(map(() => ({ ...state })));
};

function messageOf(game: (loop: Loop) => Observable<unknown>, options = SHORT): string {
  try {
    checkOrder(game, options);
  } catch (error) {
    return (error as Error).message;
  }
  return 'passed';
}

describe('checkOrder', () => {
  it('names the two slots, the tick, the path and the way out', () => {
    const message = messageOf((loop) => {
      const state = { player: 0, camera: 0 };
      loop.ticks({ name: 'move' }).subscribe(({ index }) => index >= 7 && state.player++);
      loop.ticks({ name: 'sound' }).subscribe();
      const follow$ = loop.timeline('view').ticks({ name: 'follow' });
      follow$.subscribe(() => (state.camera = state.player));
      return loop.ticks({ phase: 'post' }).pipe(map(() => state));
    });
    expect(message.replace(/at \S+check-order.test.ts:\d+:\d+/g, 'at HERE')).toBe(
      [
        'checkOrder: the order of "move" and "follow" changes the results, and nothing declares it.',
        '',
        '  "move": logic phase of "loop", subscribed in the set-up, at HERE',
        '  "follow": logic phase of "view", subscribed in the set-up, at HERE',
        '',
        'With the two swapped in tick 7, results first differ at tick 7 (80 ms), in result.camera',
        '',
        '  "move" first    1',
        '  "follow" first  0',
        '',
        'To keep the present order, give "follow" the option { after: "move" }.',
      ].join('\n'),
    );
  });

  it.each<[string, Systems]>([
    [
      'phase',
      [
        [{}, add],
        [{ phase: 'physics' }, double],
      ],
    ],
    [
      'order',
      [
        [{ order: 1 }, add],
        [{}, double],
      ],
    ],
    [
      'a chain',
      [
        [{ after: 'b' }, add],
        [{ name: 'b' }, idle],
        [{ before: 'b' }, double],
      ],
    ],
  ])('passes slots that are ordered by %s', (_, systems) => {
    expect(checkOrder(sharing([...systems, [{}, idle]]), SHORT).count).toBe(30);
  });

  it('finds effects that cancel each other in a reversal', () => {
    const game = sharing([
      [{ name: 'a' }, add],
      [{ name: 'b' }, double],
      [{ name: 'c' }, add],
    ]);
    expect(messageOf(game)).toMatch(/order of ("a" and "b"|"b" and "c")/);
  });

  it('finds the planted pair, and only a pair without a declared order, in random games', () => {
    for (let seed = 0; seed < 60; seed++) {
      const random = createRandom(seed);
      const ids = Array.from({ length: 9 }, (_, id) => id);
      const after = ids.map((id) => ids.filter((other) => other < id && !random.int(0, 3)));
      const follows = (id: number, other: number): boolean =>
        after[id]!.some((each) => each === other || follows(each, other));
      const b = random.int(1, 8);
      const a = random.int(0, b - 1);
      const system =
        (id: number): System =>
        (state, tick) =>
          tick === 2 && (id === a ? add : id === b ? double : idle)(state, tick);
      const systems = ids
        .map((id) => ({ id, turn: random.int(0, 2 ** 30) }))
        .sort((x, y) => x.turn - y.turn)
        .map(
          ({ id }) =>
            [{ name: `s${id}`, after: after[id]!.map((each) => `s${each}`) }, system(id)] as const,
        );

      const named = messageOf(sharing(systems), { duration: 40, step: 10 }).split('\n')[0]!;
      expect(named.match(/s\d|passed/g)!.sort()).toEqual(
        follows(b, a) ? ['passed'] : [`s${a}`, `s${b}`],
      );
    }
  });

  it('finds two among 300 slots of one name, in few runs', () => {
    let runs = 0;
    const systems = Array.from(
      { length: 300 },
      (_, i) => [{ name: 'bullet' }, i === 40 ? add : i === 250 ? double : idle] as const,
    );
    const message = messageOf((loop) => (runs++, sharing(systems)(loop)));
    expect(message).toContain('"bullet" (41 of 300) and "bullet" (251 of 300)');
    expect(message).toContain('an order of its own');
    expect(runs).toBeLessThan(26);
  });

  it('finds slots that live for one tick, long before their effect shows', () => {
    const message = messageOf((loop) => {
      const state = { x: 1 };
      const spawn = (name: string, run: System) =>
        loop.ticks({ name: `spawn ${name}` }).pipe(
          filter(({ index }) => index === 4),
          mergeMap(() => loop.ticks({ name }).pipe(take(1))),
          tap(() => run(state, 0)),
          ignoreElements(),
        );
      const late$ = timer(250, loop.scheduler).pipe(map(() => state.x));
      return merge(spawn('add', add), spawn('double', double), late$);
    });
    expect(message).toMatch(/order of "(spawn )?add" and "(spawn )?double"/);
    expect(message).toContain('results first differ at tick 24');
  });

  it('says when, by what and where an unnamed slot was subscribed', () => {
    const message = messageOf((loop) => {
      let x = 1;
      loop
        .ticks({ name: 'spawner', phase: 'input' })
        .pipe(take(1))
        .subscribe(() => {
          loop.tick$.subscribe(() => (x *= 2));
        });
      return loop.tick$.pipe(map(() => ++x));
    });
    expect(message).toContain(
      'unnamed slot (1 of 2): logic phase of "loop", subscribed in the set-up\n',
    );
    expect(message).toMatch(/\(2 of 2\): .* at tick 0 by "spawner", at \S+check-order.test.ts:\d+/);
    expect(message).toContain('ticks({ after: "first" })');
  });

  it('names the pair whose other order throws, and keeps the error', () => {
    const error = new TypeError('no target');
    const game = sharing([
      [{ name: 'aim' }, (state, tick) => (state.x = tick)],
      [
        { name: 'fire' },
        (state, tick) => {
          if (state.x !== tick) throw error;
        },
      ],
    ]);
    expect(messageOf(game)).toMatch(/"aim" and "fire"[^]*"fire" first +TypeError: no target/);
    expect(() => checkOrder(game, SHORT)).toThrow(expect.objectContaining({ cause: error }));
  });

  it('does not blame order for a game that never repeats', () => {
    let run = 0;
    const game = sharing([
      [{}, (state) => (state.x = run++)],
      [{}, idle],
    ]);
    expect(messageOf(game)).toContain('Look for Math.random');
  });

  describe('results from several slots', () => {
    const counter = (loop: Loop, by: number) => loop.tick$.pipe(scan((n) => n + by, 0));

    it.each<[string, (loop: Loop) => Observable<unknown>]>([
      ['merge', (loop) => merge(counter(loop, 1), counter(loop, 5), counter(loop, 9))],
      [
        'streams that end together',
        (loop) => merge(...[1, 5].map((by) => counter(loop, by).pipe(take(3)))),
      ],
      [
        'combineLatest',
        (loop) => combineLatest({ a: counter(loop, 1), b: counter(loop, 5), c: counter(loop, 9) }),
      ],
      [
        'timers',
        (loop) =>
          merge(
            ...[1, 5].map((by) =>
              counter(loop, by).pipe(mergeMap((n) => timer(20, loop.scheduler).pipe(map(() => n)))),
            ),
          ),
      ],
    ])('may be interleaved in any way by %s', (_, game) => {
      expect(messageOf(game)).toBe('passed');
    });

    it.each<[string, (x: number) => unknown]>([
      ['number', (x) => x],
      ['object', (x) => ({ x })],
    ])('may not have a %s that one slot reads from another', (_, wrap) => {
      const message = messageOf((loop) => {
        let x = 0;
        const write$ = loop.ticks({ name: 'write' }).pipe(map(() => wrap(++x)));
        return merge(write$, loop.ticks({ name: 'read' }).pipe(map(() => wrap(x))));
      });
      expect(message).toContain('"write" and "read"');
      expect(message).toContain('sample(');
    });

    describe('that are one changing object', () => {
      type Ship = { x: number; y: number };
      const changing = (a: (ship: Ship) => unknown, b: (ship: Ship) => unknown) => (loop: Loop) => {
        const state = { ship: { x: 0, y: 0 } };
        return merge(
          loop.ticks({ name: 'a' }).pipe(map(() => (a(state.ship), state))),
          loop.ticks({ name: 'b' }).pipe(map(() => (b(state.ship), state))),
        );
      };

      it('fail if the last writer wins', () => {
        const message = messageOf(
          changing(
            (ship) => (ship.x = 1),
            (ship) => (ship.x = 2),
          ),
        );
        expect(message).toMatch(/tick 0 .* in result.ship.x\s+"a" first +2\s+"b" first +1/);
      });

      it.each(['x', 'y'] as const)(
        'pass if the object ends the same, when both add to x and %s',
        (key) => {
          expect(
            messageOf(
              changing(
                (ship) => ship.x++,
                (ship) => (ship[key] += 5),
              ),
            ),
          ).toBe('passed');
        },
      );
    });

    it('must keep their order within one slot', () => {
      const message = messageOf((loop) => {
        const queue: string[] = [];
        for (const name of ['a', 'b']) loop.ticks({ name }).subscribe(() => queue.push(name));
        return loop.ticks({ phase: 'post' }).pipe(mergeMap(() => queue.splice(0)));
      });
      expect(message).toContain('"a" and "b"');
    });
  });

  describe('names', () => {
    it.each([
      ['sneses', 'Did you mean "senses"?'],
      ['Senses', 'Did you mean "senses"?'],
      ['weather', 'Remove the name'],
      ['camera', 'A slot of frames has it'],
    ])('fails on after: %s', (after, hint) => {
      const message = messageOf((loop) => {
        loop.frames({ name: 'camera' }).subscribe();
        return sharing([
          [{ name: 'senses' }, idle],
          [{ name: 'ai', after }, add],
        ])(loop);
      });
      expect(message).toContain(
        `checkOrder: "ai" is to run after "${after}", but no slot of ticks ever had that name. ${hint}`,
      );
    });

    it('accepts a name that a slot had only for a moment', () => {
      const message = messageOf((loop) => {
        timer(100, loop.scheduler).subscribe(() =>
          loop.ticks({ name: 'boss' }).subscribe().unsubscribe(),
        );
        return sharing([[{ before: 'boss' }, add]])(loop);
      });
      expect(message).toBe('passed');
    });
  });

  describe('in a match', () => {
    const duel = (slot: Slot<TickPhase>) =>
      defineSimulation({
        id: 'duel',
        version: 1,
        hz: 100,
        seats: 2,
        input: inputLayout({ dash: field.pressed() }),
        create: () => ({ x: 1 }),
        rules: (game) =>
          rules.merge(
            game.ticks({ name: 'add' }).pipe(rules.tap(() => add(game.state, 0))),
            game.ticks({ name: 'double', ...slot }).pipe(rules.tap(() => double(game.state, 0))),
            // The order of the seats' input cannot be declared.
            game.input$(0).pipe(rules.tap(() => add(game.state, 0))),
            game.input$(1).pipe(rules.tap(() => double(game.state, 0))),
          ),
      });
    const play = (slot: Slot<TickPhase>) => (loop: Loop) => simulate(duel(slot), { loop }).state$;

    it('names two systems of the rules', () => {
      expect(messageOf(play({}))).toMatch(/"add" and "double"[^]*"game" in a match's rules/);
    });
    it('passes once their order is declared', () => {
      expect(messageOf(play({ after: 'add' }))).toBe('passed');
    });
    it('follows the rules through the loads of a client that predicts', () => {
      const online = (slot: Slot<TickPhase>) => (loop: Loop) => {
        const route = createNetwork({ scheduler: loop.real.scheduler }).route({ latency: 30 });
        const room = host(duel(slot), { loop, seed: 1 });
        return predict(duel(slot), { loop, server: route.to((far) => room.accept(far)) }).state$;
      };
      const options = { duration: 1500, step: 10 };
      expect(messageOf(online({ after: 'add' }), options)).toBe('passed');
      expect(messageOf(online({}), options)).toContain('"add" and "double"');
    });
    it('follows the rules through the rollbacks of two peers', () => {
      const peers = (slot: Slot<TickPhase>) => (loop: Loop) => {
        const route = createNetwork({ scheduler: loop.real.scheduler }).route({ latency: 40 });
        const guest$ = new Subject<Transport>();
        const matches = [
          rollback(duel(slot), { loop, peers: { guest$ }, seed: 1 }),
          rollback(duel(slot), { loop, peers: { host: route.to((far) => guest$.next(far)) } }),
        ];
        for (const match of matches) {
          const input$ = loop
            .ticks({ phase: 'input' })
            .pipe(map(({ index }) => ({ dash: index % 11 === 0 })));
          input$.pipe(match.run).subscribe();
        }
        return merge(...matches.map(({ confirmed$ }) => confirmed$));
      };
      const options = { duration: 800, step: 10 };
      expect(messageOf(peers({ after: 'add' }), options)).toBe('passed');
      expect(messageOf(peers({}), options)).toContain('"add" and "double"');
    });
    it('checks the names in the rules', () => {
      expect(messageOf(play({ after: 'ad' }))).toContain('Did you mean "add"?');
    });
  });

  it('keeps the order that afterTicks promises', () => {
    const { last } = checkOrder((loop) => {
      const results = ['a', 'b', 'c'].map((name) => rules.of(name).pipe(afterTicks(loop, 2)));
      return merge(...results).pipe(scan((all, name) => all + name, ''));
    }, SHORT);
    expect(last).toBe('abc');
  });

  it('takes a script, an async set-up and frame rates', async () => {
    const input = inputScript().tap('Space', 100).tap('Space', 300);
    const report = await checkOrder(
      async (loop, input$) => {
        await Promise.resolve();
        const actions = createActions(loop, { jump: button(['Space']) }, { input: input$ });
        return loop.ticks({ phase: 'input' }).pipe(
          withActions(actions),
          scan((jumps, [, { jump }]) => jumps + Number(jump.pressed), 0),
        );
      },
      { input, fps: [30, 144] },
    );
    expect(report.last).toBe(2);
    expect(report.runs).toEqual(['30 fps', '30 fps, reversed', '144 fps', '144 fps, reversed']);
  });

  it('takes a recording', () => {
    const { text, values } = playRoughly(3);
    const report = checkOrder(createGame, { input: text });
    expect(report).toMatchObject({ count: values.length, last: values.at(-1) });
  });

  it('plays the very game of a recording whose rules pause and slow the loop itself', () => {
    const game = (slot: Slot<TickPhase>) => (loop: Loop, input: Observable<ControlEvent>) => {
      loop.scale = 0.5;
      const menu = createActions(loop.real, { pause: button(['KeyP']) }, { input });
      loop.real.tick$.pipe(withActions(menu)).subscribe(([, { pause }]) => {
        if (pause.pressed) loop[loop.paused ? 'resume' : 'pause']();
      });
      const actions = createActions(loop, { fire: button(['Space']) }, { input });
      return sharing([
        [{ name: 'add' }, (state) => actions.current.fire.pressed && add(state, 0)],
        [{ name: 'double', ...slot }, (state, tick) => tick === 10 && double(state, 0)],
      ])(loop);
    };
    const rig = startRecording({}, { step: 10 });
    game({})(rig.loop, rig.input$).subscribe();
    rig.start();
    for (const key of ['KeyP', 'KeyP', 'Space']) {
      rig.frames(key === 'Space' ? 15 : 5);
      rig.send(key, 1);
      rig.send(key, 0);
    }
    rig.frames(6);
    const input = rig.recorder.save();
    expect(checkOrder(game({ after: 'add' }), { input })).toMatchObject({
      count: 13,
      last: { x: 4 },
    });
    expect(checkOrder(game({ after: 'add' }), { input, duration: 50 }).count).toBe(5);
    expect(() => checkOrder(game({}), { input })).toThrow(
      /"add" and "double"[^]*swapped in tick 10,/,
    );
  });

  it('refuses bad arguments under its own name', () => {
    expect(() => checkOrder(sharing([]), { sead: 1 } as never)).toThrow(
      'checkOrder: unknown option "sead"',
    );
    expect(() => checkOrder((loop) => loop.tick$.pipe(ignoreElements()))).toThrow(
      'checkOrder: no tick emitted',
    );
  });
});
