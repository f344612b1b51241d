import { animationFrames, interval, Subscription } from 'rxjs';
import type { Loop } from '../../loop/core';
import { frameCosts, type FrameStats, frameStats } from '../stats';
import { button, make, REFRESH_MS, setText } from './dom';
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
  /** Shows it, and measures and draws until unsubscribed. */
  open(): Subscription;
  /** Takes the focus, which goes back when it closes. */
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

/** The overlay's panel, and what keeps it up to date while it is open. */
export function createPanel({ loop, taps, pauses, target, close }: PanelParts): Panel {
  const graph = graphView(target);
  const slots = slotView(loop, target);
  const timelines = timelineView(loop, pauses, refresh);
  const marbles = marbleView(taps);
  const figures = HEADLINES.map(() => make('dd', {}, '–'));
  const headlines = HEADLINES.map(([label], i) =>
    make('div', {}, make('dt', {}, label), figures[i]!),
  );
  const time = make('span', { class: 'time dim' });
  const pause = button('Pause', () => {
    pauses.toggle(loop);
    refresh();
  });
  const step = button('Step', () => {
    pauses.hold(loop);
    loop.advance();
    refresh();
  });
  const title = make('b', {}, 'tickstream');
  const panel = make(
    'section',
    { 'aria-label': 'tickstream overlay', hidden: '', tabindex: '-1' },
    make('header', { class: 'row' }, title, time, pause, step, button('Hide', close)),
    make('dl', {}, ...headlines),
    // The list of slots keeps changing length, so it comes last and pushes no control about.
    ...[graph, timelines, marbles, slots].map(({ element }) => element),
  );
  // A game's Space or Enter must not press a control that the mouse has used. Keys give no `detail`.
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
    // A loop that fails reports it itself, and its disposal closes the panel.
    const watch = <T>(next: (value: T) => void): { next: typeof next; error(): void } => ({
      next,
      error: close,
    });
    showing.add(frameStats(loop, { every: 5 }).subscribe(watch((next) => (stats = next))));
    showing.add(
      frameCosts('createOverlay', loop, {}).subscribe(
        watch((cost) => {
          // The overlay's pause keeps on show the frames that led up to it.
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
