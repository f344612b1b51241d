// A game under a HUD. It runs on this page, or with `onWorker` gets its input on a worker.
import { firstValueFrom, map, merge } from 'rxjs';
import { keyboard, pointer } from 'tickstream';
import { runOnWorker } from 'tickstream/babylon';
import { type Command, createGame, type Report } from './takeover-game';

const canvas = document.querySelector('canvas')!;
canvas.style.cssText = 'width: 100px; height: 100px';
const picture = document.createElement('canvas').toDataURL();
document.body.insertAdjacentHTML(
  'afterbegin',
  `<button>Restart</button> <a href="#help">Help</a> <input id="box" type="checkbox" />
  <label for="box">Sound</label> <input id="slider" type="range" /> <input id="name" />
  <select><option>a<option>s</select> <span></span>
  <img src="${picture}" width="60" height="60" /> <b draggable="true">Sword</b>
  <div id="list" style="width: 100px; height: 200px; overflow: auto"><p style="height: 900px"></div>`,
);
document.body.insertAdjacentHTML('beforeend', '<div style="height: 5000px"></div>');
document.querySelector('span')!.attachShadow({ mode: 'open' }).innerHTML =
  '<button id="map">Map</button><button id="bag">Bag</button>';

/** The clicks and changes that the widgets got, and the gestures that the browser was left. */
const seen: string[] = [];
for (const type of ['click', 'input']) addEventListener(type, () => seen.push(type));
for (const type of ['keydown', 'mousedown', 'wheel', 'dragstart', 'contextmenu']) {
  addEventListener(type, ({ defaultPrevented }) => defaultPrevented || seen.push(type));
}

// The copy stands for any operator of the user's own.
const input = merge(keyboard(), pointer(document.documentElement)).pipe(
  map((event) => ({ ...event })),
);

const fixture = {
  seen,
  run: (() => []) as (command: Command) => Promise<Report> | Report,
  start(where: 'page' | 'worker') {
    if (where === 'page') return void (fixture.run = createGame(input));
    const worker = new Worker(new URL('./takeover-worker.fixture.ts', import.meta.url), {
      type: 'module',
    });
    const link = runOnWorker<Command, Report>(worker, canvas, { input });
    fixture.run = (command) => {
      const report = firstValueFrom(link.message$);
      link.send(command);
      return report;
    };
  },
};

declare global {
  var hud: typeof fixture;
}
globalThis.hud = fixture;
