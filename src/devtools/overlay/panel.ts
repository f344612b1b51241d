import { animationFrames, interval, Subscription } from 'rxjs';
import { type Loop, loopOf } from '../../loop/core';
import { frameCosts, type FrameStats, frameStats } from '../stats';
import { button, createElement, REFRESH_MS, setText } from '../widgets';
import { graphView } from './graph';
import { marbleView } from './marbles';
import type { Pauses } from './pauses';
import { slotView } from './slots';
import type { Taps } from './taps';
import { timelineView } from './timelines';

interface PanelParts {
  readonly loop: Loop;
  readonly taps: Taps;
  readonly pauses: Pauses;
  readonly target: number;
  readonly close: () => void;
}

export interface Panel {
  readonly element: HTMLElement;
  /** Shows the panel, and measures and draws until unsubscribed. */
  open(): Subscription;
  /** Takes the focus. Closing the panel gives the focus back. */
  focus(): void;
}

const HEADLINES: readonly [label: string, read: (stats: FrameStats) => string][] = [
  ['fps', ({ fps }) => fps.toFixed(0)],
  ['1% low', ({ onePercentLow }) => onePercentLow.toFixed(0)],
  ['mean ms', ({ mean }) => mean.toFixed(1)],
  ['p99 ms', ({ p99 }) => p99.toFixed(1)],
  ['ticks/frame', ({ ticksPerFrame }) => ticksPerFrame.toFixed(2)],
  ['dropped ms', ({ dropped }) => dropped.toFixed(0)],
];

/** Makes the overlay's panel, which keeps itself up to date while it is open. */
export function createPanel({ loop, taps, pauses, target, close }: PanelParts): Panel {
  const graph = graphView(target);
  const slots = slotView(loop, target);
  const timelines = timelineView(loop, pauses, refresh);
  const marbles = marbleView(taps);
  const figures = HEADLINES.map(() => createElement('dd', {}, '–'));
  const headlines = HEADLINES.map(([label], i) =>
    createElement('div', {}, createElement('dt', {}, label), figures[i]!),
  );
  const time = createElement('span', { class: 'time dim' });
  const pause = button('Pause', () => {
    pauses.toggle(loop);
    refresh();
  });
  const step = button('Step', () => {
    pauses.hold(loop);
    loop.advance();
    refresh();
  });
  const title = createElement('b', {}, 'tickstream');
  const panel = createElement(
    'section',
    { 'aria-label': 'tickstream overlay', hidden: '', tabindex: '-1' },
    createElement('header', { class: 'row' }, title, time, pause, step, button('Hide', close)),
    createElement('dl', {}, ...headlines),
    // The list of slots keeps changing length, so it comes last, where it moves no control.
    ...[graph, timelines, marbles, slots].map(({ element }) => element),
  );
  // After a mouse click the control gives up the focus, so that the game's Space or Enter cannot
  // press it again. A click made with a key has a `detail` of 0.
  panel.addEventListener('click', ({ detail, target }) => {
    if (detail && (target as Element).closest('button, summary'))
      panel.focus({ preventScroll: true });
  });
  let stats: FrameStats | undefined;
  let focusedBefore: Element | null = null;

  function refresh(): void {
    setText(pause, pauses.has(loop) ? 'Resume' : 'Pause');
    setText(time, `${(loop.time / 1000).toFixed(3)} s${loop.paused ? ' paused' : ''}`);
    HEADLINES.forEach(([, read], i) => setText(figures[i]!, stats ? read(stats) : '–'));
    for (const view of [slots, timelines, marbles]) view.refresh();
  }

  function open(): Subscription {
    const showing = new Subscription(() => {
      const root = panel.getRootNode() as ShadowRoot;
      if (root.activeElement && focusedBefore instanceof HTMLElement) focusedBefore.focus();
      (root.activeElement as HTMLElement | null)?.blur();
      focusedBefore = null;
      panel.hidden = true;
    });
    // A loop reports its own failure, so the panel only has to close.
    const watch = <T>(next: (value: T) => void): { next: typeof next; error(): void } => ({
      next,
      error: close,
    });
    showing.add(frameStats(loop, { every: 5 }).subscribe(watch((next) => (stats = next))));
    showing.add(
      frameCosts(loopOf(loop), performance.now.bind(performance)).subscribe(
        watch((cost) => {
          // While the overlay pauses the loop, the frames that led up to the pause stay on show.
          if (pauses.has(loop) && !cost.ticks) return;
          graph.add(cost);
          slots.add(cost);
        }),
      ),
    );
    showing.add(taps.record(loop, () => pauses.has(loop)));
    showing.add(interval(REFRESH_MS).subscribe(refresh));
    showing.add(
      animationFrames().subscribe(() => {
        graph.draw();
        marbles.draw();
      }),
    );
    panel.hidden = false;
    refresh();
    return showing;
  }

  return {
    element: panel,
    open,
    focus(): void {
      focusedBefore = document.activeElement;
      panel.focus();
    },
  };
}
