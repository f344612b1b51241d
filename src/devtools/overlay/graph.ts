import { RingBuffer } from '../../internal/util';
import type { FrameCost } from '../stats';
import { make, repaint } from './dom';
import { INK, STAGE_COLOURS, STAGES, swatch } from './style';

const FRAMES = 120;

interface Bar {
  readonly duration: number;
  /** In the order of `STAGES`. */
  readonly times: readonly number[];
}

export interface GraphView {
  readonly element: HTMLElement;
  add(cost: FrameCost): void;
  draw(): void;
}

/** The latest frames as bars: their phases, stacked, and above them the time outside any slot. */
export function graphView(target: number): GraphView {
  const bars = new RingBuffer<Bar>(FRAMES);
  const canvas = make('canvas', { role: 'img', 'aria-label': 'Frame times by phase' });
  const keys = [...STAGES, 'outside' as const].map((name) => make('span', {}, swatch(name), name));

  const paint = (pen: CanvasRenderingContext2D, width: number, height: number): void => {
    const shown = bars.toArray();
    // One stall must not flatten the rest, so the scale follows the 90th percentile.
    const sorted = Float64Array.from(shown, ({ duration }) => duration).sort();
    const usual = sorted[Math.floor(sorted.length * 0.9)] ?? 0;
    const unit = height / (target * Math.max(2, Math.ceil((1.2 * usual) / target)));
    const pitch = width / FRAMES;
    shown.forEach(({ duration, times }, i) => {
      const x = width - (shown.length - i) * pitch;
      pen.fillStyle = STAGE_COLOURS.outside;
      pen.fillRect(x, height, pitch * 0.85, -duration * unit);
      let y = height;
      STAGES.forEach((stage, j) => {
        pen.fillStyle = STAGE_COLOURS[stage];
        pen.fillRect(x, y, pitch * 0.85, -times[j]! * unit);
        y -= times[j]! * unit;
      });
    });
    const budget = Math.round(height - target * unit);
    pen.fillStyle = INK.text;
    pen.fillRect(0, budget, width, 1);
    pen.fillText(`${target.toFixed(1)} ms budget`, 4, budget - 4);
  };

  return {
    element: make('div', { class: 'graph' }, canvas, make('div', { class: 'legend dim' }, ...keys)),
    add({ duration, slots }): void {
      const times = STAGES.map(() => 0);
      for (const { stage, work } of slots) times[STAGES.indexOf(stage)]! += work;
      bars.add({ duration, times });
    },
    draw: () => repaint(canvas, paint),
  };
}
