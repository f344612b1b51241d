import { interval, Subscription, takeWhile } from 'rxjs';
import type { NetworkView } from '../network';
import { button, clip, createElement, REFRESH_MS, setText } from '../widgets';
import type { Pauses } from './pauses';
import type { RerunProgress } from './rerun';

interface BadgeParts {
  readonly pauses: Pauses;
  readonly network: Pick<NetworkView, 'notice' | 'reset'>;
  readonly rerunProgress: () => RerunProgress | undefined;
  /** Whether a touch screen gets a button that opens the overlay. */
  readonly hasButton: boolean;
  readonly openPanel: () => void;
}

export interface Badge {
  readonly element: HTMLElement;
  /** Shows the badge, and keeps it up to date until unsubscribed. */
  open(): Subscription;
}

/**
 * Makes the badge, which stays on the page while the panel is hidden. If the overlay has stopped a
 * timeline, the badge is a notice with a Resume button. It also shows a rerun's
 * progress, and a worsened link.
 * Otherwise it is the button that opens the overlay on a touch screen, or nothing.
 */
export function createBadge({
  pauses,
  network,
  rerunProgress,
  hasButton,
  openPanel,
}: BadgeParts): Badge {
  const message = createElement('span', { role: 'status' });
  const progress = createElement('progress', { 'aria-label': 'Ticks run again' });
  const resume = button('Resume', () => {
    pauses.releaseAll();
    refresh();
  });
  const restore = button('Restore', () => {
    network.reset();
    refresh();
  });
  const notice = createElement(
    'div',
    { class: 'notice row' },
    message,
    progress,
    resume,
    restore,
    button('Show', openPanel),
  );
  const opener = button('Overlay', openPanel);
  opener.className = 'opener';
  const element = createElement('div', { hidden: '' }, notice, opener);
  // A click on the badge leaves the focus with the game.
  element.addEventListener('mousedown', (event) => event.preventDefault());

  /** Returns whether the notice is on show. */
  function refresh(): boolean {
    const names = pauses.stopped.map(({ name }) => name);
    const isStopped = names.length > 0;
    const rerun = isStopped ? undefined : rerunProgress();
    notice.hidden = !isStopped && !rerun && !network.notice;
    opener.hidden = !notice.hidden || !hasButton;
    resume.hidden = !isStopped;
    restore.hidden = isStopped || !!rerun || !network.notice;
    progress.hidden = !rerun;
    if (rerun) {
      progress.value = rerun.ticksPlayed / rerun.ticks;
      setText(message, `Rerunning to tick ${rerun.ticks - 1}`);
    } else
      setText(
        message,
        isStopped ? `Paused by the overlay: ${clip(names.join(', '))}` : (network.notice ?? ''),
      );
    return !notice.hidden;
  }

  function open(): Subscription {
    const showing = new Subscription(() => (element.hidden = true));
    element.hidden = false;
    // Only the panel can stop a timeline, so once the notice has gone there is nothing to watch.
    if (refresh()) showing.add(interval(REFRESH_MS).pipe(takeWhile(refresh)).subscribe());
    return showing;
  }

  return { element, open };
}
