import { map } from 'rxjs';
import type { Loop } from 'tickstream';
import { readout } from '../shared/dom';
import type { Ships } from './scenery';

/** Outlives the loops, which come and go with the sliders. */
let dropped = 0;

/** Keeps the panel's figures current until the loop is disposed. */
export function showReadouts(loop: Loop, ships: Ships): void {
  showRates(loop);

  loop.dropped$
    .pipe(map((time) => `${Math.round((dropped += time))} ms`))
    .subscribe(readout('dropped'));

  for (const [name, { position }] of Object.entries(ships)) {
    loop
      .frames({ name: 'positions', phase: 'late' })
      .pipe(map(() => `${position.x.toFixed(2)}, ${position.z.toFixed(2)}`))
      .subscribe(readout(name));
  }
}

/** Counts frames and ticks over each second or so of real time, whatever the time scale. */
function showRates(loop: Loop): void {
  const [showFrames, showTicks] = [readout('fps'), readout('ticks')];
  let count = { frames: 0, ticks: 0, seconds: 0 };

  loop.ticks({ name: 'rates' }).subscribe(() => count.ticks++);
  loop.real.frames({ name: 'rates' }).subscribe(({ index, deltaSeconds }) => {
    if (index === 0) return;
    count.frames++;
    count.seconds += deltaSeconds;
    if (count.seconds < 1) return;
    showFrames((count.frames / count.seconds).toFixed(0));
    showTicks((count.ticks / count.seconds).toFixed(0));
    count = { frames: 0, ticks: 0, seconds: 0 };
  });
}
