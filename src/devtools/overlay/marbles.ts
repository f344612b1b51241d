import {
  clip,
  COLOURS,
  createElement,
  keyedRows,
  preview,
  repaint,
  section,
  setText,
} from '../widgets';
import type { MarbleTrack, Taps } from './taps';

const BEAT_WIDTH_PX = 5;
const AXIS_Y_PX = 20;

/** A marble diagram for each tapped stream, with the present on the right. */
export function marbleView(taps: Taps): { element: HTMLElement; refresh(): void; draw(): void } {
  const list = createElement('div');
  const note = createElement('p', { class: 'dim' });
  const canvases = new WeakMap<MarbleTrack, HTMLCanvasElement>();
  const showTracks = keyedRows(list, (track: MarbleTrack) => {
    const name = clip(track.name);
    const latest = createElement('span', { class: 'value' });
    const status = createElement('span', { class: 'status dim' });
    const canvas = createElement('canvas', { role: 'img', 'aria-label': `Marbles of ${name}` });
    canvases.set(track, canvas);
    const caption = createElement(
      'div',
      { class: 'row' },
      createElement('b', {}, name),
      latest,
      status,
    );
    return {
      element: createElement('div', { class: 'lane' }, caption, canvas),
      update(): void {
        setText(latest, track.latest ? preview(track.latest.value) : '');
        setText(status, track.subscribers ? '' : track.status);
      },
    };
  });

  return {
    element: section('Streams', list, note),
    refresh(): void {
      showTracks([...taps.tracks.values()]);
      const more = taps.hiddenCount ? ` · ${taps.hiddenCount} more not shown` : '';
      const legend = `tall marks: frames · short marks: ticks${more}`;
      setText(
        note,
        taps.tracks.size ? legend : "Add overlay.tap('name') to a pipe to see it here.",
      );
    },
    draw(): void {
      for (const track of taps.tracks.values()) {
        const canvas = canvases.get(track);
        if (canvas) repaint(canvas, (context, width) => paintTrack(context, width, taps, track));
      }
    },
  };
}

function paintTrack(
  context: CanvasRenderingContext2D,
  width: number,
  taps: Taps,
  track: MarbleTrack,
): void {
  const xOf = (beat: number): number => width - 2 - (taps.beat - beat) * BEAT_WIDTH_PX;
  context.fillStyle = COLOURS.rule;
  context.fillRect(0, AXIS_Y_PX, width, 1);
  taps.beats.toArray().forEach((kind, i, { length }) => {
    const reach = kind === 'frame' ? 6 : 2;
    context.fillRect(xOf(taps.beat - length + i), AXIS_Y_PX - reach, 1, 2 * reach + 1);
  });

  // Marbles are drawn newest first, so that the newest label wins where labels would collide.
  let free = Infinity;
  for (const { beat, count, text, end } of track.marbles.toArray().reverse()) {
    const x = xOf(beat) + 0.5;
    if (x < 0) break;
    if (count) {
      context.fillStyle = COLOURS.marble;
      context.beginPath();
      context.arc(x, AXIS_Y_PX + 0.5, 4, 0, 2 * Math.PI);
      context.fill();
    }
    if (count && x < free) {
      const label = clip(text, 18) + (count > 1 ? ` ×${count}` : '');
      const { width: length } = context.measureText(label);
      const left = Math.min(x - length / 2, width - length);
      if (left >= 0 && left + length < free) {
        context.fillStyle = COLOURS.text;
        context.fillText(label, left, 10);
        free = left - 10;
      }
    }
    if (!end) continue;
    const lean = end === 'error' ? 5 : 0;
    context.strokeStyle = end === 'error' ? COLOURS.error : COLOURS.text;
    context.lineWidth = 2;
    context.beginPath();
    for (const side of [-lean, lean]) {
      context.moveTo(x - side, AXIS_Y_PX - 7);
      context.lineTo(x + side, AXIS_Y_PX + 8);
    }
    context.stroke();
  }
}
