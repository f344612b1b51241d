import { interval } from 'rxjs';
import type { TimeSource } from 'tickstream';
import { element } from '../shared/dom';

const SAMPLES = 100;
const PERIOD = 60;
const TOP_RATE = 2;
/** The line's thickness, in pixels. */
const LINE = 3;

/** Plots a timeline's latest rates on the canvas in its row. */
export function graphRate(real: TimeSource, timeline: TimeSource): void {
  const canvas = element(`#${timeline.name} canvas`, HTMLCanvasElement);
  // This option keeps the drawing off the GPU, which may be emulated and busy with the scene.
  const pen = canvas.getContext('2d', { willReadFrequently: true })!;
  pen.fillStyle = getComputedStyle(canvas).color;
  const { width, height } = canvas;
  const column = width / SAMPLES;
  const heightOf = (rate: number): number => (1 - Math.min(1, rate / TOP_RATE)) * (height - LINE);

  const samples = Array<number>(SAMPLES).fill(heightOf(1));
  let changed = true;
  interval(PERIOD, real.scheduler).subscribe(() => {
    samples.push(heightOf(timeline.rate));
    changed ||= samples.some((y) => y !== samples[0]);
    samples.shift();
  });

  real.frame$.subscribe(() => {
    if (!changed) return;
    changed = false;
    pen.clearRect(0, 0, width, height);
    samples.forEach((y, index) => {
      const before = samples[index - 1] ?? y;
      pen.globalAlpha = 0.2;
      pen.fillRect(index * column, y, column, height);
      pen.globalAlpha = 1;
      pen.fillRect(index * column, Math.min(y, before), column, Math.abs(y - before) + LINE);
    });
  });
}
