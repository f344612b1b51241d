import { map, mergeMap, type Observable, of, type OperatorFunction } from 'rxjs';
import {
  bufferPress,
  button,
  type ButtonSelector,
  combo,
  createActions,
  gestures,
  heldTime,
  stick,
  type TimeSource,
  withActions,
} from 'tickstream';
import * as rules from 'tickstream/rules';
import { defineSimulation, field, inputLayout } from 'tickstream/sim';
import { marbles } from 'tickstream/testing';
import { describe, expect, it } from 'vitest';
import { startRules } from '../../rules/rig';
import { record, startLoop } from '../../support/loops';

type Button = Exclude<ReturnType<ButtonSelector<unknown>>, boolean>;
type Buttons = { readonly a: Button; readonly b: Button };

const a = (input: Buttons) => input.a;
const b = (input: Buttons) => input.b;
const isBHeld = (input: Buttons) => input.b.held;

/**
 * A column is a tick of 10 ms. In the rows `keyA` and `keyB`, `=` is a button that is down. In `stop`, it
 * is a tick of a hit-stop. A number is drawn in ticks, a gesture by its initial, and an input as `x`.
 */
interface Spec {
  readonly keyA: string;
  readonly keyB?: string;
  readonly stop?: string;
  readonly want: string;
  readonly operator: (time: TimeSource) => OperatorFunction<Buttons, unknown>;
}

const classify = (time: TimeSource) => gestures(time, a, { holdAfter: 40, doubleTapWithin: 20 });
const jump = (grace: number) => (time: TimeSource) =>
  bufferPress(time, a, { duration: 30, until: isBHeld, grace });

const specs: Record<string, Spec> = {
  'heldTime counts from the press, and is 0 while the button is up': {
    keyA: '--===-==-',
    want: '-01230120',
    operator: (time) => heldTime(time, a),
  },
  'heldTime stands still in a hit-stop': {
    keyA: '--======-',
    stop: '----===--',
    want: '-01222230',
    operator: (time) => heldTime(time, a),
  },
  'heldTime measures any condition': {
    keyA: '------',
    keyB: '-==--=',
    want: '-00120',
    operator: (time) => heldTime(time, (input: Buttons) => !input.b.held),
  },
  'gestures gives each press to one gesture': {
    keyA: '-=------======--=-=-------',
    want: '-----t-----h------d-------',
    operator: classify,
  },
  'gestures has exact limits': {
    keyA: '-===--=---====-=---=-----',
    want: '------d------h-----t---t-',
    operator: classify,
  },
  'gestures starts afresh after a double tap, however long its second press': {
    keyA: '-=-======-=-----',
    want: '---d----------t-',
    operator: classify,
  },
  'gestures gives a tap on its release if there are no double taps': {
    keyA: '-=-==--',
    want: '--t--t-',
    operator: (time) => gestures(time, a, { doubleTapWithin: 0 }),
  },
  'gestures does not take a hit-stop for a hold, or for a gap': {
    keyA: '-======------=-',
    stop: '--=====-=====--',
    want: '-------------d-',
    operator: classify,
  },
  'bufferPress keeps a press for its duration, and uses it once': {
    keyA: '-=--------=------',
    keyB: '----=====-----===',
    want: '----x------------',
    operator: jump(0),
  },
  'bufferPress passes a press at once if it can be used, and does not repeat a held button': {
    keyA: '--=====-=-',
    keyB: '-=========',
    want: '--x-----x-',
    operator: jump(0),
  },
  'bufferPress lets a newer press replace the one that waits': {
    keyA: '-=-=------',
    keyB: '------====',
    want: '------x---',
    operator: jump(0),
  },
  'bufferPress keeps a press through a hit-stop': {
    keyA: '-=-----------',
    keyB: '-----------==',
    stop: '--========---',
    want: '-----------x-',
    operator: jump(0),
  },
  'bufferPress with no grace does not use a press that is made in a hit-stop too soon': {
    keyA: '---=----',
    keyB: '-==---==',
    stop: '---===--',
    want: '------x-',
    operator: jump(0),
  },
  'coyote time allows one late jump, and no later one': {
    keyA: '----=-=----------=-',
    keyB: '-===--------==-----',
    want: '----x--------------',
    operator: jump(30),
  },
  'coyote time lasts to the end of its grace': {
    keyA: '-----=-',
    keyB: '-==----',
    want: '-----x-',
    operator: jump(30),
  },
  'combo needs its steps in order, each soon enough': {
    keyA: '-=-=-----=-=---------=--=-',
    keyB: '-----=---------=---=---=--',
    want: '-----x--------------------',
    operator: (time) => combo(time, [a, a, b], { within: 30 }),
  },
  'combo finds an attempt that begins inside a false start': {
    keyA: '-=-=-=---',
    keyB: '-------=-',
    want: '-------x-',
    operator: (time) => combo(time, [a, a, b], { within: 30 }),
  },
  'combo uses a press once': {
    keyA: '-=-=-=-=-=-=-',
    want: '-----x-----x-',
    operator: (time) => combo(time, [a, a, a]),
  },
  'combo needs a tick for each step': {
    keyA: '-=----',
    keyB: '-=-=--',
    want: '---x--',
    operator: (time) => combo(time, [a, b]),
  },
  'combo lets the steps of an inner array share a tick, in their order': {
    keyA: '-=--=-----=-',
    keyB: '-=----=--=--',
    want: '-x----x-----',
    operator: (time) => combo(time, [[a, b]]),
  },
  'combo goes on after a hit-stop': {
    keyA: '-=---------',
    keyB: '---------=-',
    stop: '--======---',
    want: '---------x-',
    operator: (time) => combo(time, [a, b], { within: 20 }),
  },
};

function markOf(value: unknown): string | number {
  if (typeof value === 'number') return Math.round(value / 10);
  return typeof value === 'string' ? value[0]! : 'x';
}

/** Stops `world` in the columns that `stop` marks. A scale applies from the next tick. */
const hitStops = (root: TimeSource, stop = '') =>
  root
    .ticks({ name: 'hit-stop', phase: 'post' })
    .pipe(
      rules.tap(({ index }) => (root.timeline('world').scale = stop[index + 2] === '=' ? 0 : 1)),
    );

describe.each(Object.entries(specs))('%s', (_name, spec) => {
  const { length } = spec.want;
  const padded = (row = '') => row.padEnd(length, '-');

  it.each([1, 3])('with withActions, and a frame every %d ticks', (ticksPerFrame) => {
    const keys = (row?: string) =>
      padded(row).replace(/=(=*)(-?)/g, (_, held: string, up: string) => `v${held}${up && '^'}`);
    const frames = Array.from({ length }, (_, i) =>
      i % ticksPerFrame && i < length - 1 ? '-' : 'f',
    );
    marbles(
      `
      frames      ${frames.join('')}
      key KeyA    ${keys(spec.keyA)}
      key KeyB    ${keys(spec.keyB)}
      output out  ${spec.want}
      `,
      ({ loop, input$, output }) => {
        const world = loop.timeline('world');
        const actions = createActions(
          loop,
          { a: button('KeyA'), b: button('KeyB') },
          { input: input$ },
        );
        hitStops(loop, spec.stop).subscribe();
        const buttons$ = world.tick$.pipe(
          withActions(actions),
          map(([, state]) => state),
        );
        output('out', buttons$.pipe(spec.operator(world)), markOf);
      },
      { hz: 100 },
    );
  });

  it("with a match's held fields, saved and loaded before every tick", () => {
    const game = defineSimulation({
      id: 'spec',
      version: 1,
      hz: 100,
      seats: 1,
      input: inputLayout({ a: field.held(), b: field.held() }),
      create: () => ({ marks: [] as (string | number)[] }),
      rules: (match) =>
        rules.merge(
          hitStops(match, spec.stop),
          match.input$(0).pipe(
            rules.tap(() => (match.state.marks = [])),
            rules.map((input) => ({ a: { held: input.a }, b: { held: input.b } })),
            spec.operator(match.timeline('world')),
            rules.tap((value) => match.state.marks.push(markOf(value))),
          ),
        ),
    });
    const seat = Array.from(
      { length },
      (_, i) => '-ab2'[+(spec.keyA[i] === '=') + 2 * +(spec.keyB?.[i] === '=')],
    );
    marbles(
      `
      seat 0      ${seat.join('')}
      output out  ${spec.want}
      `,
      ({ simulate, output }) => {
        const inputs = { a: { a: true }, b: { b: true }, 2: { a: true, b: true } };
        output(
          'out',
          simulate(game, { inputs }).state$.pipe(mergeMap(({ current }) => current.marks)),
        );
      },
      { hz: 100, rollback: true },
    );
  });
});

describe("an action's state", () => {
  /** Checks a diagram with the row `key KeyA`, in which a column is half a tick. */
  const check = (
    diagram: string,
    operator: (time: TimeSource) => OperatorFunction<{ a: Button }, unknown>,
  ) =>
    marbles(
      diagram,
      ({ loop, input$, output }) => {
        const world = loop.timeline('world');
        const actions = createActions(loop, { a: button('KeyA') }, { input: input$ });
        output(
          'out',
          world.tick$.pipe(
            withActions(actions),
            map(([, state]) => state),
            operator(world),
          ),
          markOf,
        );
      },
      { hz: 100, column: 5 },
    );

  it('shows taps that are shorter than a tick', () => {
    check(
      `
      key KeyA    -x---------x-x---
      output out  --------t-----d--
      `,
      (time) => gestures(time, (input) => input.a, { doubleTapWithin: 20 }),
    );
  });

  it('shows a release and a press inside one tick', () => {
    check(
      `
      key KeyA    -v===^v====
      output out  --1-2-1-2-3
      `,
      (time) => heldTime(time, (input) => input.a),
    );
    check(
      `
      key KeyA    -v===^v====
      output out  ------d----
      `,
      (time) => gestures(time, (input) => input.a),
    );
  });

  it('makes no gesture of the press that closed a menu', () => {
    check(
      `
      pause world  ---======------------------
      key KeyA     -----v==============^------
      output out   ---------------------------
      `,
      (time) => gestures(time, (input) => input.a, { holdAfter: 20, doubleTapWithin: 0 }),
    );
  });

  it('keeps a buffered press through a pause', () => {
    check(
      `
      pause world  -----==========------
      key KeyA     -x-------------------
      output out   ----------------x----
      `,
      (time) =>
        bufferPress(time, (input) => input.a, { duration: 30, until: () => time.time >= 30 }),
    );
  });
});

describe('a quarter circle', () => {
  type Pad = {
    readonly move: { readonly x: number; readonly y: number };
    readonly punch: boolean | Button;
  };
  const points =
    (x: number, y: number) =>
    ({ move }: Pad) =>
      Math.round(move.x) === x && Math.round(move.y) === y;
  const fireball = (time: TimeSource) =>
    combo<Pad>(time, [points(0, -1), points(1, -1), [points(1, 0), ({ punch }) => punch]], {
      within: 30,
    });

  it('is read from a stick, unless it is too slow, backwards or short of a corner', () => {
    marbles(
      `
      stick PadLeft    -vv33>>---v3>--v3333333>-->3v-----v>-
      key PadX         -------x----x----------x----x------x-
      output fireball  -------x----x------------------------
      `,
      ({ loop, input$, output }) => {
        const actions = createActions(
          loop,
          { move: stick({ x: 'PadLeftX', y: 'PadLeftY' }), punch: button('PadX') },
          { input: input$ },
        );
        const pad$ = loop.tick$.pipe(
          withActions(actions),
          map(([, state]) => state),
        );
        output('fireball', pad$.pipe(fireball(loop)), markOf);
      },
      { hz: 100 },
    );
  });

  it("is read from a match's direction and press, across loads", () => {
    const game = defineSimulation({
      id: 'fighter',
      version: 1,
      hz: 100,
      seats: 1,
      input: inputLayout({ move: field.direction(), punch: field.pressed() }),
      create: () => ({ fireballs: 0 }),
      seatRules: (match, seat) =>
        match.input$(seat).pipe(
          fireball(match),
          rules.tap(() => match.state.fireballs++),
        ),
    });
    const inputs = {
      d: { move: { x: 0, y: -1 } },
      c: { move: { x: 1, y: -1 } },
      r: { move: { x: 1, y: 0 } },
      p: { punch: true },
    } as const;
    marbles(
      `
      seat 0        -ddcr-p-p-drp-
      output count  -0000011111111
      `,
      ({ simulate, output }) =>
        output('count', simulate(game, { inputs }).state$, ({ current }) => current.fireballs),
      { hz: 100, rollback: true },
    );
  });
});

describe('a boolean', () => {
  it('from field.pressed() is a press in each tick in which it is true', () => {
    const game = defineSimulation({
      id: 'presses',
      version: 1,
      hz: 100,
      seats: 1,
      input: inputLayout({ fire: field.pressed() }),
      create: () => ({ shots: 0, bursts: 0, gesture: '-' }),
      rules: (match) => {
        const input$ = match.input$(0);
        const fire = (input: { fire: boolean }) => input.fire;
        return rules.merge(
          input$.pipe(
            bufferPress(match, fire, { duration: 20, until: () => match.time >= 30 }),
            rules.tap(() => match.state.shots++),
          ),
          input$.pipe(
            combo(match, [fire, fire], { within: 10 }),
            rules.tap(() => match.state.bursts++),
          ),
          input$.pipe(
            gestures(match, (input) => ({ held: false, pressed: input.fire }), {
              doubleTapWithin: 10,
            }),
            rules.tap((name) => (match.state.gesture = name[0]!)),
          ),
        );
      },
    });
    marbles(
      `
      seat 0          -f---ff-
      output shots    -0011233
      output bursts   -0000011
      output gesture  -00tttdd
      `,
      ({ simulate, output }) => {
        const { state$ } = simulate(game, { inputs: { f: { fire: true } } });
        output('shots', state$, ({ current }) => current.shots);
        output('bursts', state$, ({ current }) => current.bursts);
        output('gesture', state$, ({ current }) => (current.gesture === '-' ? 0 : current.gesture));
      },
      { hz: 100, rollback: true },
    );
  });

  it('from field.held() is a button that is down', () => {
    const { play } = startRules((game) =>
      game.input$(0).pipe(
        gestures(game, ({ fire }) => fire, { holdAfter: 30 }),
        rules.tap((name) => game.state.log.push(name, game.time)),
      ),
    );
    expect(play(9, true)).toEqual(['hold', 30]);
  });
});

describe('the operators', () => {
  const { loop } = startLoop();
  const bad = (value: unknown) => value as never;
  const until = () => true;

  it('keep a state for each subscription, and end with their source', () => {
    const { loop, tick } = startLoop();
    const held$ = loop.tick$.pipe(heldTime(loop, () => true));
    const early = record(held$);
    tick(2);
    const late = record(held$);
    tick();
    loop.dispose();
    expect(early).toMatchObject({ values: [10, 20, 30], completed: true });
    expect(late).toMatchObject({ values: [10], completed: true });
  });

  it.each<[() => unknown, string]>([
    [() => heldTime(bad(a), a), 'heldTime: time must be'],
    [() => heldTime(loop, bad('jump')), 'heldTime: select must be a function, got "jump"'],
    [() => gestures(loop, a, bad({ hold: 1 })), 'gestures: unknown option "hold"'],
    [
      () => gestures(loop, a, { holdAfter: 0 }),
      'gestures: holdAfter must be a positive number, got 0',
    ],
    [() => gestures(loop, a, { doubleTapWithin: -1 }), 'gestures: doubleTapWithin must be'],
    [
      () => bufferPress(loop, a, bad({ until })),
      'bufferPress: duration must be a finite number from 0 up, got undefined',
    ],
    [() => bufferPress(loop, a, bad({ duration: 1 })), 'bufferPress: until must be a function'],
    [() => bufferPress(loop, a, { duration: 1, until, grace: NaN }), 'bufferPress: grace must be'],
    [() => combo(loop, []), 'combo: steps must be an array of one or more functions'],
    [() => combo(loop, [a, []]), 'combo: steps[1] must be an array of one or more functions'],
    [() => combo(loop, [a, [b, bad('x')]]), 'combo: steps[1][1] must be a function, got "x"'],
    [() => combo(loop, [a], { within: 0 }), 'combo: within must be a positive number, got 0'],
  ])('refuse a bad argument: %#', (call, message) => {
    expect(call).toThrow(message);
  });

  it("refuse a selector's result that is no button", () => {
    const errorOf = (stream: Observable<unknown>) => String(record(stream).error);
    expect(errorOf(of(0).pipe(heldTime(loop, () => bad(undefined))))).toContain(
      "heldTime: the result of select must be a boolean or a button's state, got undefined",
    );
    expect(errorOf(of(0).pipe(combo(loop, [until, () => bad(0.7)])))).toContain(
      "combo: the result of steps[1] must be a boolean or a button's state, got 0.7",
    );
  });

  it('refuse, in a match, a timeline from outside it', () => {
    expect(() => startRules((game) => game.input$(0).pipe(heldTime(loop, until)))).toThrow(
      'heldTime: loop: this was made outside the match',
    );
  });
});
