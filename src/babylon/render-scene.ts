import { filter, takeUntil, tap, type Subscription } from 'rxjs';
import { isBackgroundFrame } from '../internal/background-frame';
import { fail } from '../internal/check';
import { requireTimeSource, type FramePhase, type Slot, type TimeSource } from '../loop';
import { requireKnownSlot } from '../loop/slot-options';
import { disposed, isDisposable, type DisposableLike } from './disposed';

/** What we need of Babylon's `Scene`. */
export interface SceneLike extends DisposableLike {
  render(): void;
  readonly activeCamera: unknown;
}

/**
 * Renders the scene once a frame, after poses have been blended and applied. It stops when it is
 * unsubscribed, when the scene or the time source is disposed, or when rendering throws. It skips the
 * frames that a `backgroundClock` makes in a hidden tab.
 *
 *     renderScene(loop, scene);
 *     renderScene(loop, hud, { name: 'hud', after: 'render' });
 *
 * @param slot - Its place in the frame; by default the slot 'render' in the 'draw' phase.
 */
export function renderScene(
  time: TimeSource,
  scene: SceneLike,
  slot: Slot<FramePhase> = {},
): Subscription {
  requireTimeSource('renderScene', time);
  if (typeof scene?.render !== 'function' || !('activeCamera' in scene) || !isDisposable(scene)) {
    fail('renderScene', 'scene', 'a Babylon scene', scene);
  }
  requireKnownSlot('renderScene', slot);

  const { name = 'render', phase = 'draw' } = slot;
  return time
    .frames({ ...slot, name, phase })
    .pipe(
      filter(() => !isBackgroundFrame()),
      tap(() => scene.render()),
      takeUntil(disposed(scene)),
    )
    .subscribe();
}
