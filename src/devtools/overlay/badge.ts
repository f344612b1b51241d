import { interval, Subscription, takeWhile } from 'rxjs';
import { button, clip, createElement, REFRESH_MS, setText } from '../widgets';
import type { Pauses } from './pauses';

interface BadgeParts {
  readonly pauses: Pauses;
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
 * timeline, the badge is a notice with a Resume button. Otherwise it is the button that opens the
 * overlay on a touch screen, or nothing.
 */
export function createBadge({ pauses, hasButton, openPanel }: BadgeParts): Badge {
  const message = createElement('span', { role: 'status' });
  const resume = button('Resume', () => {
    pauses.releaseAll();
    refresh();
  });
  const notice = createElement(
    'div',
    { class: 'notice row' },
    message,
    resume,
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
    notice.hidden = !isStopped;
    opener.hidden = isStopped || !hasButton;
    setText(message, isStopped ? `Paused by the overlay: ${clip(names.join(', '))}` : '');
    return isStopped;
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
