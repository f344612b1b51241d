import { keepRows, make, repaint, section, setText } from './dom';
import { clip, preview } from './preview';
import { INK } from './style';
import type { Lane, Taps } from './taps';

const BEAT_WIDTH = 5;
const LINE = 20;

/** A marble diagram for each tapped stream, with the present on the right. */
export function marbleView(taps: Taps): { element: HTMLElement; refresh(): void; draw(): void } {
  const list = make('div');
  const note = make('p', { class: 'dim' });
  const canvases = new WeakMap<Lane, HTMLCanvasElement>();
  const showLanes = keepRows(list, (lane: Lane) => {
    const name = clip(lane.name);
    const latest = make('span', { class: 'value' });
    const status = make('span', { class: 'status dim' });
    const canvas = make('canvas', { role: 'img', 'aria-label': `Marbles of ${name}` });
    canvases.set(lane, canvas);
    const caption = make('div', { class: 'row' }, make('b', {}, name), latest, status);
    return {
      element: make('div', { class: 'lane' }, caption, canvas),
      update(): void {
        setText(latest, lane.latest ? preview(lane.latest.value) : '');
        setText(status, lane.subscribers ? '' : lane.status);
      },
    };
  });

  return {
    element: section('Streams', list, note),
    refresh(): void {
      showLanes([...taps.lanes.values()]);
      const more = taps.unshown ? ` · ${taps.unshown} more not shown` : '';
      const legend = `tall marks: frames · short marks: ticks${more}`;
      setText(note, taps.lanes.size ? legend : "Add overlay.tap('name') to a pipe to see it here.");
    },
    draw(): void {
      for (const lane of taps.lanes.values()) {
        const canvas = canvases.get(lane);
        if (canvas) repaint(canvas, (pen, width) => paintLane(pen, width, taps, lane));
      }
    },
  };
}

function paintLane(pen: CanvasRenderingContext2D, width: number, taps: Taps, lane: Lane): void {
  const xOf = (beat: number): number => width - 2 - (taps.beat - beat) * BEAT_WIDTH;
  pen.fillStyle = INK.rule;
  pen.fillRect(0, LINE, width, 1);
  taps.beats.toArray().forEach((kind, i, { length }) => {
    const reach = kind === 'frame' ? 6 : 2;
    pen.fillRect(xOf(taps.beat - length + i), LINE - reach, 1, 2 * reach + 1);
  });

  // Newest first, so that where labels would collide the newest is the one that shows.
  let free = Infinity;
  for (const { beat, count, text, end } of lane.marbles.toArray().reverse()) {
    const x = xOf(beat) + 0.5;
    if (x < 0) break;
    if (count) {
      pen.fillStyle = INK.marble;
      pen.beginPath();
      pen.arc(x, LINE + 0.5, 4, 0, 2 * Math.PI);
      pen.fill();
    }
    if (count && x < free) {
      const label = clip(text, 18) + (count > 1 ? ` ×${count}` : '');
      const { width: length } = pen.measureText(label);
      const left = Math.min(x - length / 2, width - length);
      if (left >= 0 && left + length < free) {
        pen.fillStyle = INK.text;
        pen.fillText(label, left, 10);
        free = left - 10;
      }
    }
    if (!end) continue;
    const lean = end === 'error' ? 5 : 0;
    pen.strokeStyle = end === 'error' ? INK.error : INK.text;
    pen.lineWidth = 2;
    pen.beginPath();
    for (const side of [-lean, lean]) {
      pen.moveTo(x - side, LINE - 7);
      pen.lineTo(x + side, LINE + 8);
    }
    pen.stroke();
  }
}
