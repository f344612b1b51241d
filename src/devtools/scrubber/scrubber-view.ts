import type { LoopRunner } from '../../loop/core';
import type { GameImport } from '../../testing/test-writer';
import { button, createElement, setText } from '../widgets';
import { laneView } from './lane-view';
import { historyTicksOf, type Lanes } from './lanes';
import type { Playhead } from './playhead';
import { recordingView } from './recording-view';
import { rulerView } from './ruler';
import { Viewport } from './viewport';

interface ScrubberParts {
  readonly loop: LoopRunner;
  readonly lanes: Lanes;
  readonly playhead: Playhead;
  readonly game: GameImport;
}

export interface ScrubberView {
  /** The ruler, which stays in sight while the panel scrolls. */
  readonly ruler: HTMLElement;
  /** The buttons that act on the chosen ticks, and the lanes. */
  readonly element: HTMLElement;
  refresh(): void;
  draw(): void;
}

export function scrubberView({ loop, lanes, playhead, game }: ScrubberParts): ScrubberView {
  const { step } = loop.settings;
  const view = new Viewport(playhead, step, historyTicksOf(loop));
  const ruler = rulerView(playhead, view, Math.ceil(1000 / step));
  const streams = laneView(lanes, playhead, view);
  const recording = recordingView(loop, playhead, game);
  const position = createElement('span', { class: 'position' });
  const zoom = (sign: string, label: string, factor: number): HTMLElement =>
    Object.assign(
      button(sign, () => view.zoom(factor)),
      { ariaLabel: label, title: label, className: 'small' },
    );
  playhead.moved$.subscribe(() => view.reveal());

  function describePosition(): string {
    const { tick, newest, selection } = playhead;
    if (!selection) return `tick ${tick} · drag to look back`;
    const { from, to } = selection;
    const age = tick < newest ? `${(((newest - tick) * step) / 1000).toFixed(2)} s ago` : 'now';
    return `tick ${tick} · ${from < to ? `${from}–${to} selected` : age}`;
  }

  const caption = createElement(
    'div',
    { class: 'row' },
    position,
    zoom('−', 'Zoom out', 2),
    zoom('+', 'Zoom in', 0.5),
  );
  return {
    ruler: createElement('div', { class: 'scrubber' }, caption, ruler.element),
    element: createElement('div', {}, recording.element, streams.element),
    refresh(): void {
      setText(position, describePosition());
      recording.refresh();
      streams.refresh();
    },
    draw(): void {
      ruler.draw();
      streams.draw();
    },
  };
}
