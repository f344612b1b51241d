import { Subscription } from 'rxjs';
import { fail, requireKnownOptions, requireOneOf } from '../../internal/validate';
import { afterDisposal, isTimeline, type Timeline } from '../../loop/core';
import { findWindow, listen } from './page';

export interface PauseOnBlurOptions {
  /**
   * With 'blur', the default, lost focus or a hidden tab pauses. With 'hidden', only a hidden tab
   * does.
   */
  when?: 'blur' | 'hidden';
}

/** Numbers the pause reasons, so that no call resumes another's. */
let callCount = 0;

/**
 * Pauses a timeline while the player is away. The pause has a reason of its own, so a game with an
 * open pause menu stays paused when the player returns. Unsubscribing resumes. Without a page the
 * call does nothing.
 *
 * @example
 * const watching = pauseOnBlur(world);
 */
export function pauseOnBlur(timeline: Timeline, options: PauseOnBlurOptions = {}): Subscription {
  if (!isTimeline(timeline)) {
    fail('pauseOnBlur', 'timeline', 'a loop or a timeline', timeline);
  }
  requireKnownOptions('pauseOnBlur', options, ['when']);
  const { when = 'blur' } = options;
  requireOneOf('pauseOnBlur', 'when', when, ['blur', 'hidden']);

  const view = findWindow();
  if (!view) return new Subscription();
  const reason = `pauseOnBlur ${++callCount}`;
  const watching = new Subscription(() => timeline.resume(reason));
  // An embedded game starts without focus, and should not look frozen.
  let isBlurred = false;

  const update = (): void => {
    if (isBlurred || view.document.hidden) timeline.pause(reason);
    else timeline.resume(reason);
  };
  const onFocusChange = ({ target, type }: Event): void => {
    if (target !== view) return;
    isBlurred = when === 'blur' && type === 'blur';
    update();
  };

  listen(watching, view, 'blur', onFocusChange);
  listen(watching, view, 'focus', onFocusChange);
  listen(watching, view.document, 'visibilitychange', update);
  update();
  watching.add(afterDisposal(timeline).subscribe(() => watching.unsubscribe()));
  return watching;
}
