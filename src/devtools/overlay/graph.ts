import { RingBuffer } from '../../internal/util';
import type { FrameCost } from '../stats';
import { COLOURS, createElement, repaint, STAGE_COLOURS, STAGES, swatch } from '../widgets';

const GRAPH_FRAMES = 120;

interface Bar {
  readonly duration: number;
  /** The time spent in each stage, in the order of `STAGES`. */
  readonly times: readonly number[];
}

export interface GraphView {
  readonly element: HTMLElement;
  add(cost: FrameCost): void;
  draw(): void;
}

/** Draws the latest frames as bars. A bar stacks the phases, then the time outside any slot. */
export function graphView(target: number): GraphView {
  const bars = new RingBuffer<Bar>(GRAPH_FRAMES);
  const canvas = createElement('canvas', { role: 'img', 'aria-label': 'Frame times by phase' });
  const keys = [...STAGES, 'outside' as const].map((name) =>
    createElement('span', {}, swatch(name), name),
  );

  const paint = (context: CanvasRenderingContext2D, width: number, height: number): void => {
    const shown = bars.toArray();
    // One stall must not flatten the rest, so the scale follows the 90th percentile.
    const sorted = Float64Array.from(shown, ({ duration }) => duration).sort();
    const p90 = sorted[Math.floor(sorted.length * 0.9)] ?? 0;
    const unit = height / (target * Math.max(2, Math.ceil((1.2 * p90) / target)));
    const pitch = width / GRAPH_FRAMES;
    shown.forEach(({ duration, times }, i) => {
      const x = width - (shown.length - i) * pitch;
      context.fillStyle = STAGE_COLOURS.outside;
      context.fillRect(x, height, pitch * 0.85, -duration * unit);
      let y = height;
      STAGES.forEach((stage, j) => {
        context.fillStyle = STAGE_COLOURS[stage];
        context.fillRect(x, y, pitch * 0.85, -times[j]! * unit);
        y -= times[j]! * unit;
      });
    });
    const budget = Math.round(height - target * unit);
    context.fillStyle = COLOURS.text;
    context.fillRect(0, budget, width, 1);
    context.fillText(`${target.toFixed(1)} ms budget`, 4, budget - 4);
  };

  return {
    element: createElement(
      'div',
      { class: 'graph' },
      canvas,
      createElement('div', { class: 'legend dim' }, ...keys),
    ),
    add({ duration, slots }): void {
      const times = STAGES.map(() => 0);
      for (const { stage, work } of slots) times[STAGES.indexOf(stage)]! += work;
      bars.add({ duration, times });
    },
    draw: () => repaint(canvas, paint),
  };
}
