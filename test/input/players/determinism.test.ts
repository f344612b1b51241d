import { filter, map, merge, mergeMap, type Observable, takeUntil, tap } from 'rxjs';
import {
  type ControlEvent,
  createLocalPlayers,
  createLoop,
  gamepads,
  type Loop,
  withActions,
} from 'tickstream';
import { createRecorder, traced } from 'tickstream/devtools';
import { createRandom } from 'tickstream/math';
import {
  checkFrameRates,
  checkOrder,
  inputScript,
  manualClock,
  marbles,
  playRecording,
  writeTest,
} from 'tickstream/testing';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { record } from '../../support/loops';
import { fakePad, first, plugIn, second } from './rig';

afterEach(() => vi.unstubAllGlobals());

/** Players walk and jump, leave with "pause", and stop the world while one has lost their pad. */
function createGame(loop: Loop, input$: Observable<ControlEvent>, join?: string[]) {
  const world = loop.timeline('world');
  const players = createLocalPlayers(loop, [first, second, first], { input: input$, join });
  const seats = [0, 1, 2].map(() => ({ joins: 0, jumps: 0, held: 0, x: 0 }));
  players.current$.subscribe((all) =>
    all.every(({ connected }) => connected) ? world.resume('pad') : world.pause('pad'),
  );
  players.join$
    .pipe(
      mergeMap((player) => {
        const seat = seats[player.seat]!;
        seat.joins++;
        return merge(
          world.ticks({ name: 'move' }).pipe(
            withActions(player.actions),
            tap(([{ deltaSeconds }, { jump, move }]) => {
              seat.x += move.x * deltaSeconds;
              seat.jumps += Number(jump.pressed);
              seat.held += Number(jump.held);
            }),
          ),
          loop.ticks({ name: 'leave', after: 'move' }).pipe(
            withActions(player.actions),
            tap(([, { pause }]) => pause.pressed && player.leave()),
          ),
        ).pipe(takeUntil(player.left$));
      }),
    )
    .subscribe();
  return loop.ticks({ name: 'report', phase: 'post' }).pipe(
    map(() => ({
      seats: structuredClone(seats),
      pads: players.current.map(({ seat, pad, connected }) => [seat, pad ?? null, connected]),
    })),
    traced(loop, 'state'),
  );
}

/** Four pads and a keyboard, with several events in most frames. */
function randomScript(seed: number) {
  const random = createRandom(seed);
  const pick = <T>(choices: readonly T[]) => choices[Math.floor(random.float() * choices.length)]!;
  const keys = ['Space', 'Enter', 'KeyD', 'ArrowLeft', 'Escape', 'KeyZ'];
  let script = inputScript();
  for (let at = 100; at < 3000; at += random.float() * 12) {
    const pad = `Pad${pick([0, 1, 2, 3])}`;
    const [control, values] = pick<[string, number[]]>([
      [pick(keys), [0, 1]],
      [pick(keys), [0, 1]],
      [pad + pick(['A', 'A', 'Start']), [0, 1]],
      [pad + pick(['A', 'A', 'Start']), [0, 1]],
      [`${pad}LeftX`, [0, -1, 0.7]],
      [pad + pick(['Connected', 'B', 'B']), [0, 1, 2]],
    ]);
    script = script.set(control, { value: pick(values), at });
  }
  return script;
}

describe('a game with local players', () => {
  it('is drawn in marbles, with one slow frame', () => {
    marbles(
      `
      frames             f-------------f
      ticks              -tttttttttttttt
      key Pad1Connected  -v=====^-------
      key Pad1A          --x-x----------
      key Pad0Connected  ---------v=====
      key Pad0A          -----------x---
      key Enter          ---x-x------x--
      output joins       --01-----------
      output jumps       ----01-----01--
      output waiting     0-00---1-0-----
      `,
      ({ loop, input$, output }) => {
        const players = createLocalPlayers(loop, [first, second], { input: input$ });
        const jump$ = players.join$.pipe(
          mergeMap(({ seat, actions }) =>
            loop.tick$.pipe(
              withActions(actions),
              filter(([, { jump }]) => jump.pressed),
              map(() => seat),
            ),
          ),
        );
        output('joins', players.join$, ({ seat }) => seat);
        output('jumps', jump$);
        output('waiting', players.current$, (all) => all.filter((it) => !it.connected).length);
      },
    );
  });

  const seeds = Array.from({ length: Number(process.env.RUNS ?? 12) }, (_, i) => i + 1);
  it.each(seeds)('plays the same at any frame rate, with random input %i', (seed) => {
    const input = randomScript(seed);
    const join = seed % 2 ? undefined : ['Enter', 'KeyZ', 'PadB'];
    const { last } = checkFrameRates((loop, input$) => createGame(loop, input$, join), {
      input,
      duration: 3100,
      fps: [10, 30, 60, 144],
    });
    expect(last!.seats.some(({ joins }) => joins > 1)).toBe(true);
    expect(last!.seats.some(({ jumps }) => jumps > 0)).toBe(true);
  });

  it('does not depend on the order of its slots', () => {
    const { last } = checkOrder(createGame, { input: randomScript(1), duration: 3100 });
    expect(last!.seats[0]!.joins).toBeGreaterThan(1);
  });

  it.each([30, 60, 144])('is recorded from the Gamepad API at %i fps, and plays back', (fps) => {
    const pads = plugIn(fakePad(0, 'red'), fakePad(1, 'blue'));
    const clock = manualClock();
    const loop = createLoop({ clock });
    const recorder = createRecorder(loop);
    const input$ = gamepads(loop, { numbered: true }).pipe(recorder.input);
    const live = record(createGame(loop, input$));
    loop.start();
    const run = () => clock.run({ fps, duration: 100 });
    const tapA = (index: number) => {
      for (const value of [1, 0]) {
        pads[index]!.buttons[0]!.value = value;
        run();
      }
    };
    run();
    for (const index of [1, 0, 1]) tapA(index);
    pads.length = 0;
    run();
    pads.push(fakePad(0, 'blue'), fakePad(1, 'red'));
    run();
    pads[1]!.axes[0] = 1;
    tapA(0);
    const recording = recorder.save();
    vi.unstubAllGlobals();

    expect(live.values.at(-1)).toMatchObject({
      seats: [{ jumps: 2, x: 0 }, { jumps: 0, x: expect.closeTo(0.2, 1) }, { joins: 0 }],
      pads: [
        [0, 0, true],
        [1, 1, true],
      ],
    });
    expect(playRecording(recording, createGame)).toEqual(live.values);
    expect(checkFrameRates(createGame, { input: recording }).last).toEqual(live.values.at(-1));
    expect(writeTest(recording, createGame, { from: 50, to: 60 })).toContain('stick Pad1Left');
  });
});
