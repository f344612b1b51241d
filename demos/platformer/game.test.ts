import { Subject } from 'rxjs';
import { type ControlEvent, createLoop } from 'tickstream';
import { checkFrameRates, checkOrder, inputScript, manualClock } from 'tickstream/testing';
import { beforeAll, expect, it } from 'vitest';
import { autopilot } from './autopilot/route';
import { startGame } from './game';
import { createGame, createScene } from './headless';
import { SLOW_ZONE } from './rules/layout';

const TIMEOUT_MS = 300_000;

let input = inputScript();
let duration = 0;
/** What has happened in the autopilot's game. */
const seen = new Set<string>();

// The autopilot plays once. The checks then play what it has pressed, blindly.
beforeAll(async () => {
  const clock = manualClock();
  const loop = createLoop({ clock });
  const input$ = new Subject<ControlEvent>();
  const game = startGame(loop, input$, { scene: await createScene(loop) });
  input$.subscribe(({ control, value }) => {
    input = input.set(control, { value, at: loop.time + loop.step / 2 });
  });

  const { heroes, rewind, events } = game.course$.value;
  events.on('hurt').subscribe(() => seen.add('hurt'));
  loop.frame$.subscribe(() => {
    seen.add(game.mode.value);
    for (const { player, character, swing, isDashing, time } of heroes) {
      const ground = character.ground?.transformNode.name;
      if (swing) seen.add(`${swing} by ${player.seat}`);
      if (isDashing) seen.add('dash');
      if (ground) seen.add(`${rewind.rewinding ? 'rewinding' : 'standing'} on ${ground}`);
      if (time.rate === 0 && game.mode.value === 'playing') seen.add('hit-stop');
      if (time.rate === SLOW_ZONE.scale) seen.add('slowed');
    }
  });

  autopilot(loop, game, (event) => input$.next(event)).subscribe({
    complete: () => (duration = loop.time + 100),
  });
  loop.start();
  while (!duration && loop.time < 90_000) clock.run({ fps: 60, duration: 500 });
  loop.dispose();
}, TIMEOUT_MS);

it('is won by a player who uses every mechanic', () => {
  expect([...seen]).toEqual(
    expect.arrayContaining([
      'forehand by 0',
      'backhand by 0',
      'smash by 0',
      'forehand by 1',
      'dash',
      'hurt',
      'standing on heavy crate',
      'standing on ferry',
      'standing on turntable',
      'rewinding on slab',
      'hit-stop',
      'slowed',
      'paused',
      'won',
    ]),
  );
});

it('plays the same at any frame rate', { timeout: TIMEOUT_MS }, async () => {
  const { last } = await checkFrameRates(createGame, { input, duration, fps: [30, 144] });
  expect(last).toMatchObject({ mode: 'won', bossHealth: 0, hearts: { length: 2 } });
});

it('plays the same in any order that is not declared', { timeout: TIMEOUT_MS }, async () => {
  const { last } = await checkOrder(createGame, { input, duration });
  expect(last.mode).toBe('won');
});
