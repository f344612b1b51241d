import { Engine } from 'babylonjs';
import { firstValueFrom, map, take, toArray } from 'rxjs';
import { engineClock } from 'tickstream/babylon';

// Requested before the engine's callback, so it runs first in each frame.
let stamp = NaN;
requestAnimationFrame(function note(time) {
  stamp = time;
  requestAnimationFrame(note);
});

const lags = engineClock(new Engine(document.querySelector('canvas'))).pipe(
  map((reading) => Math.abs(reading - stamp)),
  take(31),
  toArray(),
);
Object.assign(window, { lags: firstValueFrom(lags) });
