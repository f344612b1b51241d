import * as tickstream from 'tickstream';
import { merge } from 'rxjs';
import { manualClock } from 'tickstream/testing';

const { axis, button, createActions, createLoop, keyboard, pointer, pointerLock } = tickstream;

const canvas = document.querySelector('canvas')!;
canvas.style.cssText = 'margin: 50px 100px; width: 400px; height: 200px';
document.body.insertAdjacentHTML(
  'beforeend',
  `<input /><textarea></textarea><select><option>a<option>b</select><p contenteditable>.</p>
  <span></span><button>Go</button><iframe></iframe><div style="height: 5000px"></div>`,
);
document.querySelector('span')!.attachShadow({ mode: 'open' }).innerHTML = '<input id="inner" />';

const clock = manualClock();
const loop = createLoop({ clock, step: 10 });
loop.start();

const controls = {
  fire: button(['Space', 'Enter', 'KeyF', 'MouseRight', 'Touch']),
  zoom: axis(['Wheel']),
};
const events: (tickstream.ControlEvent & Partial<tickstream.PointerControlEvent>)[] = [];
const prevented: Record<string, boolean> = {};
for (const type of ['keydown', 'wheel', 'contextmenu']) {
  addEventListener(type, (event) => (prevented[type] = event.defaultPrevented));
}

const game = {
  tickstream,
  canvas,
  clock,
  loop,
  controls,
  events,
  /** Whether the latest event of each type was kept from the browser. */
  prevented,
  lock: pointerLock(canvas),
  locks: [] as boolean[],
  devices: merge(keyboard(), pointer(canvas)),
  actions: createActions(loop, controls),
  tick(this: void) {
    clock.advance(10);
    return game.actions.current;
  },
};
game.devices.subscribe((event) => events.push(event));
game.lock.subscribe((locked) => game.locks.push(locked));
Object.assign(window, { game });

export type Game = typeof game;
