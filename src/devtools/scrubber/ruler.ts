import { COLOURS, createElement, onKeys, repaint } from '../widgets';
import { chooseByPointer, keysOfRuler, onDrag } from './gestures';
import type { Playhead } from './playhead';
import type { Viewport } from './viewport';

const MIN_LABEL_GAP_PX = 56;
const KEPT_BAND_PX = 4;

/** The numbered ticks to drag over, and above them a scroll bar for all of the recent past. */
export function rulerView(
  playhead: Playhead,
  view: Viewport,
  ticksPerSecond: number,
): { element: HTMLElement; draw(): void } {
  const canvas = createElement('canvas');
  const slider = createElement(
    'div',
    { class: 'ruler', role: 'slider', tabindex: '0', 'aria-label': 'Timeline' },
    canvas,
  );
  chooseByPointer(slider, playhead, view);
  onKeys(slider, keysOfRuler(playhead, view, ticksPerSecond));

  const scrollBar = createElement('canvas', { class: 'scroll-bar', 'aria-hidden': 'true' });
  /** The ticks that the scroll bar's whole width stands for. */
  const extent = (): number => Math.max(playhead.newest + 1 - playhead.oldest, view.span);
  const centre = (share: number): void =>
    view.scrollTo(playhead.newest + 1 - (1 - share) * extent() + view.span / 2);
  onDrag(scrollBar, { start: centre, move: centre });

  function paintScrollBar(context: CanvasRenderingContext2D, width: number, height: number): void {
    const xOf = (tick: number): number => width * (1 - (playhead.newest + 1 - tick) / extent());
    const top = height / 2 - 2;
    context.fillStyle = COLOURS.well;
    context.fillRect(0, top, width, 4);
    context.fillStyle = COLOURS.rule;
    context.fillRect(xOf(view.start), top, xOf(view.end) - xOf(view.start), 4);
    const { selection } = playhead;
    if (!selection) return;
    context.fillStyle = COLOURS.accent;
    const left = Math.min(xOf(selection.from), width - 2);
    context.fillRect(left, top, Math.max(2, xOf(selection.to + 1) - left), 4);
  }

  function paintRuler(context: CanvasRenderingContext2D, width: number, height: number): void {
    context.fillStyle = COLOURS.kept;
    for (let x = 0; x < width; x += 2) {
      const tick = view.tickAt((x + 1) / width);
      if (tick >= 0 && playhead.isKept(tick)) {
        context.fillRect(x, height - KEPT_BAND_PX, 2, KEPT_BAND_PX);
      }
    }
    const labelEvery = roundStep((MIN_LABEL_GAP_PX / width) * view.span);
    const markEvery = Math.max(1, labelEvery / 10);
    const first = Math.max(0, Math.floor(view.start / labelEvery) * labelEvery);
    for (let tick = first; tick < view.end; tick += markEvery) {
      const x = Math.floor(view.xOf(tick + 0.5, width));
      const hasLabel = tick % labelEvery === 0;
      context.fillStyle = COLOURS.rule;
      context.fillRect(x, height - KEPT_BAND_PX, 1, hasLabel ? -height : -5);
      context.fillStyle = COLOURS.dim;
      if (hasLabel) context.fillText(`${tick}`, x + 4, 12);
    }
    paintPlayhead(context, width, height, playhead, view);
  }

  return {
    element: createElement('div', {}, scrollBar, slider),
    draw(): void {
      const { tick, oldest, newest, selection } = playhead;
      const isRange = selection && selection.from < selection.to;
      slider.ariaValueMin = `${oldest}`;
      slider.ariaValueMax = `${newest}`;
      slider.ariaValueNow = `${tick}`;
      slider.ariaValueText = `tick ${tick}${isRange ? `, ${selection.from} to ${selection.to} selected` : ''}`;
      repaint(scrollBar, paintScrollBar);
      repaint(canvas, paintRuler);
    },
  };
}

/** Shades the selected ticks, and draws a line through the tick on show. */
export function paintPlayhead(
  context: CanvasRenderingContext2D,
  width: number,
  height: number,
  { selection, tick }: Playhead,
  view: Viewport,
): void {
  if (!selection) return;
  const left = view.xOf(selection.from, width);
  context.fillStyle = COLOURS.selection;
  context.fillRect(left, 0, view.xOf(selection.to + 1, width) - left, height);
  context.fillStyle = COLOURS.accent;
  context.fillRect(Math.round(view.xOf(tick + 0.5, width)) - 1, 0, 2, height);
}

/** The smallest of 1, 5, 10, 20, 50, 100, 200 and so on that is at least `least`. */
function roundStep(least: number): number {
  if (least <= 5) return least <= 1 ? 1 : 5;
  const power = 10 ** Math.floor(Math.log10(least));
  return power * [1, 2, 5, 10].find((factor) => factor * power >= least)!;
}
