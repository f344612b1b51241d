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
  getEngine(): { readonly activeRenderLoops: readonly unknown[]; endFrame(): void };
}

/**
 * Renders the scene once a frame, after poses have been blended and applied. It stops when it is
 * unsubscribed, when the scene or the time source is disposed, or when rendering throws. It skips the
 * frames that a `backgroundClock` makes in a hidden tab. Where the engine has no render loop, it
 * also ends the engine's frame.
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
      tap(() => render(scene)),
      takeUntil(disposed(scene)),
    )
    .subscribe();
}

/**
 * Babylon lets go of a disposed mesh's shaders when the engine's frame ends. Under a clock other
 * than `engineClock` nothing else ends one, and what waits for that would pile up.
 */
function render(scene: SceneLike): void {
  const engine = scene.getEngine();
  const isInRenderLoop = engine.activeRenderLoops.length > 0;
  scene.render();
  if (!isInRenderLoop) engine.endFrame();
}
