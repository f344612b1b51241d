import { interval, Subscription, takeWhile } from 'rxjs';
import { button, make, REFRESH_MS, setText } from './dom';
import type { Pauses } from './pauses';
import { clip } from './preview';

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
 * What stays on the page while the panel is hidden. If the overlay has stopped a timeline, that is
 * a notice with a way to resume. Otherwise it is the button for touch screens, or nothing.
 */
export function createBadge({ pauses, hasButton, openPanel }: BadgeParts): Badge {
  const message = make('span', { role: 'status' });
  const resume = button('Resume', () => {
    pauses.releaseAll();
    refresh();
  });
  const notice = make('div', { class: 'notice row' }, message, resume, button('Show', openPanel));
  const opener = button('Overlay', openPanel);
  opener.className = 'opener';
  const element = make('div', { hidden: '' }, notice, opener);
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
