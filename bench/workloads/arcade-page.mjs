// Runs in Chromium, since the overlay needs a document. arcade.mjs bundles and drives this file.
import { Subject } from 'rxjs';
import { createLoop } from 'tickstream';
import { createOverlay, createRecorder } from 'tickstream/devtools';
import { createGame } from '../../demos/arcade/game';

const KEYS = ['KeyW', 'KeyD', 'KeyS', 'KeyA'];
const TICKS_PER_KEY = 20;
const SETTLE_MS = 40;

/**
 * Plays the arcade without its view: one tick a frame, firing, and flying in a square.
 *
 * @param {{ ticks: number, hasTools: boolean }} round
 * @returns {Promise<{ cost: number, result: unknown }>} The nanoseconds that the frames took, and the score.
 */
export async function playArcade({ ticks, hasTools }) {
  const [clock, device$] = [new Subject(), new Subject()];
  const loop = createLoop({ clock, hz: 60 });
  const input$ = hasTools ? device$.pipe(createRecorder(loop).input) : device$;
  if (hasTools) createOverlay(loop, { visible: false });
  const result = { ticks: 0, points: 0 };
  createGame(loop, input$).subscribe(({ score }) => {
    result.ticks++;
    result.points = score.points;
  });
  let now = 0;
  const send = (control, value) => device$.next({ control, value, timeStamp: now + 1 });
  loop.start();
  clock.next(now);
  send('Enter', 1);
  send('Space', 1);

  // The browser finishes the set-up's styles and layout in the next frame, on threads of its own.
  await new Promise((resolve) => setTimeout(resolve, SETTLE_MS));

  const start = performance.now();
  for (let tick = 0; tick < ticks; tick++) {
    if (tick % TICKS_PER_KEY === 0) {
      send(KEYS.at((tick / TICKS_PER_KEY - 1) % KEYS.length), 0);
      send(KEYS.at((tick / TICKS_PER_KEY) % KEYS.length), 1);
    }
    // A browser's readings are whole tenths of a millisecond.
    clock.next((now = Math.ceil((tick + 1) * loop.step * 10) / 10));
  }
  const cost = (performance.now() - start) * 1e6;
  loop.dispose();
  if (result.ticks < ticks - 2) throw new Error(`the game was lost after ${result.ticks} ticks`);
  return { cost, result };
}
