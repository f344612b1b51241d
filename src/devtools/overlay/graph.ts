import { RingBuffer } from '../../internal/util';
import type { TickRange } from '../scrubber';
import type { FrameCost } from '../stats';
import { button, COLOURS, createElement, repaint, STAGE_COLOURS, STAGES, swatch } from '../widgets';

const GRAPH_FRAMES = 120;
/** A bar is three pixels wide, so a click goes to the tallest bar within this distance. */
const CLICK_REACH_PX = 8;

interface Bar {
  readonly duration: number;
  /** The frame's ticks. A frame without any has the tick before it. */
  readonly ticks: TickRange;
  /** The time spent in each stage, in the order of `STAGES`. */
  readonly times: readonly number[];
}

export interface GraphView {
  readonly element: HTMLElement;
  add(cost: FrameCost, lastTick: number): void;
  /** Draws the bars, and shades the frames of the selected ticks. */
  draw(selection: TickRange | undefined): void;
}

/**
 * Draws the latest frames as bars. A bar stacks the phases, then the time outside any slot.
 *
 * @param goTo - Called with the ticks of the frame that the user has picked.
 */
export function graphView(target: number, goTo: (ticks: TickRange) => void): GraphView {
  const bars = new RingBuffer<Bar>(GRAPH_FRAMES);
  const canvas = createElement('canvas', { role: 'img', 'aria-label': 'Frame times by phase' });
  const keys = [...STAGES, 'outside' as const].map((name) =>
    createElement('span', {}, swatch(name), name),
  );

  const goToSlowest = (among: readonly Bar[]): void => {
    const [slowest] = [...among].sort((a, b) => b.duration - a.duration);
    if (slowest) goTo(slowest.ticks);
  };
  const slowest = button('Slowest frame', () => goToSlowest(bars.toArray()));
  // The bars move on between a press and its release, so the press counts. A tap sends one too.
  const pick = ({ offsetX }: MouseEvent): void => {
    const pitch = canvas.clientWidth / GRAPH_FRAMES;
    const isNear = (_: Bar, i: number, { length }: readonly Bar[]): boolean =>
      Math.abs(canvas.clientWidth - (length - i - 0.5) * pitch - offsetX) <= CLICK_REACH_PX;
    goToSlowest(bars.toArray().filter(isNear));
  };
  canvas.addEventListener('mousedown', (event) => event.button || pick(event));

  const paint = (
    context: CanvasRenderingContext2D,
    width: number,
    height: number,
    selection: TickRange | undefined,
  ): void => {
    const shown = bars.toArray();
    // One stall must not flatten the rest, so the scale follows the 90th percentile.
    const sorted = Float64Array.from(shown, ({ duration }) => duration).sort();
    const p90 = sorted[Math.floor(sorted.length * 0.9)] ?? 0;
    const unit = height / (target * Math.max(2, Math.ceil((1.2 * p90) / target)));
    const pitch = width / GRAPH_FRAMES;
    shown.forEach(({ duration, times, ticks }, i) => {
      const x = width - (shown.length - i) * pitch;
      if (selection && ticks.to >= selection.from && ticks.from <= selection.to) {
        context.fillStyle = COLOURS.selection;
        context.fillRect(x, 0, pitch, height);
      }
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
      createElement(
        'div',
        { class: 'row' },
        createElement('div', { class: 'legend dim' }, ...keys),
        slowest,
      ),
    ),
    add({ duration, slots, ticks }, lastTick): void {
      const times = STAGES.map(() => 0);
      for (const { stage, work } of slots) times[STAGES.indexOf(stage)]! += work;
      const from = lastTick - Math.max(0, ticks - 1);
      bars.add({ duration, times, ticks: { from, to: lastTick } });
    },
    draw: (selection) => repaint(canvas, (...sizes) => paint(...sizes, selection)),
  };
}
