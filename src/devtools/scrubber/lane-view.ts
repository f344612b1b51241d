import { clip, COLOURS, createElement, keyedRows, preview, repaint } from '../widgets';
import { section, setText } from '../widgets';
import { chooseByPointer } from './gestures';
import type { Lane, Lanes } from './lanes';
import type { Playhead } from './playhead';
import { paintPlayhead } from './ruler';
import type { Viewport } from './viewport';

const AXIS_Y_PX = 19;
const MARBLE_RADIUS_PX = 4;
const LABEL_GAP_PX = 10;

/** A marble diagram for each tapped or traced stream, under the ruler's ticks. */
export function laneView(
  lanes: Lanes,
  playhead: Playhead,
  view: Viewport,
): { element: HTMLElement; refresh(): void; draw(): void } {
  const list = createElement('div');
  const note = createElement('p', { class: 'dim' });
  const canvases = new WeakMap<Lane, HTMLCanvasElement>();
  const showLanes = keyedRows(list, (lane: Lane) => {
    const name = clip(lane.name);
    const value = createElement('span', { class: 'value' });
    const status = createElement('span', { class: 'status dim' });
    const canvas = createElement('canvas', { role: 'img', 'aria-label': `Marbles of ${name}` });
    canvases.set(lane, canvas);
    chooseByPointer(canvas, playhead, view);
    const caption = createElement(
      'div',
      { class: 'row' },
      createElement('b', {}, name),
      value,
      status,
    );
    return {
      element: createElement('div', { class: 'lane' }, caption, canvas),
      update(): void {
        const { isInPast, tick, oldest } = playhead;
        const past = isInPast ? lane.lastValue(tick, oldest) : undefined;
        const shown = isInPast ? past : lane.latest;
        setText(value, shown ? preview(shown.value) : '');
        if (isInPast) setText(status, past && past.tick < tick ? `at ${past.tick}` : '');
        else setText(status, lane.subscribers && !lane.isTraced ? '' : lane.status);
      },
    };
  });

  return {
    element: section('Streams', list, note),
    refresh(): void {
      showLanes([...lanes.byName.values()]);
      const more = lanes.hiddenCount ? `${lanes.hiddenCount} more not shown` : '';
      const hint = "Add traced(loop, 'name') or overlay.tap('name') to a pipe to see it here.";
      setText(note, lanes.byName.size ? more : hint);
    },
    draw(): void {
      for (const lane of lanes.byName.values()) {
        const canvas = canvases.get(lane);
        if (!canvas) continue;
        repaint(canvas, (context, width, height) => {
          paintPlayhead(context, width, height, playhead, view);
          paintLane(context, width, lane, view);
        });
      }
    },
  };
}

function paintLane(
  context: CanvasRenderingContext2D,
  width: number,
  lane: Lane,
  view: Viewport,
): void {
  const { start, end: last, span } = view;
  context.fillStyle = COLOURS.rule;
  context.fillRect(0, AXIS_Y_PX, width, 1);

  // Marbles are drawn newest first, so that the newest label wins where labels would collide.
  let labelsEndAt = Infinity;
  let previousX = Infinity;
  for (let tick = Math.ceil(last); tick >= Math.max(0, start - 1); tick--) {
    const marble = lane.marbleAt(tick);
    if (!marble) continue;
    const x = ((tick + 0.5 - start) / span) * width;
    if (marble.count && previousX - x >= 1) {
      previousX = x;
      context.fillStyle = COLOURS.marble;
      context.beginPath();
      context.arc(x, AXIS_Y_PX + 0.5, MARBLE_RADIUS_PX, 0, 2 * Math.PI);
      context.fill();
      if (x > 0 && x < Math.min(labelsEndAt, width)) {
        const label =
          clip(preview(marble.value), 18) + (marble.count > 1 ? ` ×${marble.count}` : '');
        const { width: length } = context.measureText(label);
        const left = Math.max(0, Math.min(x - length / 2, width - length));
        if (left + length < labelsEndAt) {
          context.fillStyle = COLOURS.text;
          context.fillText(label, left, 10);
          labelsEndAt = left - LABEL_GAP_PX;
        }
      }
    }
    if (marble.end) paintEnd(context, x, marble.end === 'error');
  }
}

/** Draws a cross for an error, and a bar for completion. */
function paintEnd(context: CanvasRenderingContext2D, x: number, isError: boolean): void {
  const lean = isError ? 5 : 0;
  context.strokeStyle = isError ? COLOURS.error : COLOURS.text;
  context.lineWidth = 2;
  context.beginPath();
  for (const side of [-lean, lean]) {
    context.moveTo(x - side, AXIS_Y_PX - 7);
    context.lineTo(x + side, AXIS_Y_PX + 8);
  }
  context.stroke();
}
