import { animationFrames, interval, Subscription } from 'rxjs';
import { type Loop, loopOf } from '../../loop/core';
import type { GameImport } from '../../testing/test-writer';
import { stateView } from '../inspector';
import type { NetworkView } from '../network';
import type { SlotStepper } from '../order';
import { type Lanes, type Playhead, scrubberView } from '../scrubber';
import { frameCosts, type FrameStats, frameStats } from '../stats';
import { button, createElement, REFRESH_MS, setText } from '../widgets';
import { graphView } from './graph';
import type { Pauses } from './pauses';
import { slotView } from './slots';
import { timelineView } from './timelines';

interface PanelParts {
  readonly loop: Loop;
  readonly network: NetworkView;
  readonly stepper: SlotStepper;
  readonly lanes: Lanes;
  readonly playhead: Playhead;
  readonly game: GameImport;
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
export function createPanel(parts: PanelParts): Panel {
  const { loop, network, stepper, lanes, playhead, pauses, target, game, close } = parts;
  const graph = graphView(target, ({ from, to }) => playhead.moveTo(to, from));
  const slots = slotView(loop, target, {
    get next() {
      return stepper.next;
    },
    step(): void {
      playhead.returnToPresent();
      pauses.hold(loop);
      stepper.step();
      refresh();
    },
  });
  const timelines = timelineView(loop, pauses, refresh);
  const scrubber = scrubberView({ loop: loopOf(loop), lanes, playhead, game });
  const state = stateView(playhead);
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
    if (playhead.isInPast) return playhead.moveTo(playhead.tick + 1);
    pauses.hold(loop);
    if (stepper.next) stepper.finish();
    else loop.advance();
    refresh();
  });
  const title = createElement('b', {}, 'tickstream');
  const panel = createElement(
    'section',
    { 'aria-label': 'tickstream overlay', hidden: '', tabindex: '-1' },
    createElement('header', { class: 'row' }, title, time, pause, step, button('Hide', close)),
    createElement('dl', {}, ...headlines),
    graph.element,
    scrubber.ruler,
    // The list of slots keeps changing length, so it comes last, where it moves no control.
    ...[scrubber, network, state, timelines, slots].map(({ element }) => element),
  );
  // After a mouse click the control gives up the focus, so that the game's Space or Enter cannot
  // press it again. A click made with a key has a `detail` of 0.
  panel.addEventListener('click', ({ detail, target }) => {
    if (
      detail &&
      (target as Element).closest('button, summary') &&
      !panel.querySelector('textarea:focus')
    )
      panel.focus({ preventScroll: true });
  });
  let stats: FrameStats | undefined;
  let focusedBefore: Element | null = null;

  /** Updates what depends on the playhead, which is all that a drag has time for. */
  function refreshMoment(): void {
    scrubber.refresh();
    state.refresh();
    setText(pause, pauses.has(loop) ? 'Resume' : 'Pause');
    setText(time, `${(loop.time / 1000).toFixed(3)} s${loop.paused ? ' paused' : ''}`);
  }

  function refresh(): void {
    refreshMoment();
    HEADLINES.forEach(([, read], i) => setText(figures[i]!, stats ? read(stats) : '–'));
    for (const view of [slots, timelines]) view.refresh();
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
          graph.add(cost, loop.tickIndex);
          slots.add(cost);
        }),
      ),
    );
    showing.add(playhead.moved$.subscribe(refreshMoment));
    showing.add(network.open());
    showing.add(
      interval(REFRESH_MS).subscribe(() => {
        refresh();
        // Each refresh of the network's view is a sample, so those must come evenly.
        network.refresh();
      }),
    );
    showing.add(
      animationFrames().subscribe(() => {
        graph.draw(playhead.selection);
        scrubber.draw();
        network.draw();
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
