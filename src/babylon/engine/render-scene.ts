import { Observable, type Subscription, takeUntil } from 'rxjs';
import { subscribeFor } from '../../internal/emitter';
import { fail } from '../../internal/validate';
import { loopOf, requireTimeSource, type TimeSource } from '../../loop/core';
import { type FramePhase, frameSlot, requireKnownSlot, type Slot } from '../../loop/schedule';
import { type DisposableLike, disposed, isDisposable } from '../observables';
import { engineFrameOf } from './engine-frame';
import type { RenderedScene } from './internals';

/** The part of Babylon's `Scene` that `renderScene` uses. */
export interface SceneLike extends DisposableLike {
  render(): void;
  readonly activeCamera: unknown;
  getEngine(): unknown;
}

/**
 * Renders the scene once a frame, after poses have been blended and applied. If the engine has
 * views, the scene is rendered into each. Rendering stops on unsubscription, when the scene or the
 * time source is disposed, or when a render throws. The frames that a `backgroundClock` makes in a
 * hidden tab are skipped.
 *
 * Under any clock, the engine's frame begins and ends with the loop's, and `engine.getDeltaTime()`
 * is the clock's time since the loop's previous frame.
 *
 *     renderScene(loop, scene);
 *     renderScene(loop, hud, { name: 'hud', after: 'render' });
 *
 * @param slot - Where in the frame to render; by default the slot 'render' in the 'draw' phase.
 */
export function renderScene(
  time: TimeSource,
  scene: SceneLike,
  slot: Slot<FramePhase> = {},
): Subscription {
  const node = requireTimeSource('renderScene', time);
  if (typeof scene?.render !== 'function' || !('activeCamera' in scene) || !isDisposable(scene)) {
    fail('renderScene', 'scene', 'a Babylon scene', scene);
  }
  requireKnownSlot('renderScene', slot);

  const frames = node.frames(frameSlot('renderScene', slot, { name: 'render', phase: 'draw' }));
  const rendered = scene as unknown as RenderedScene;

  return new Observable<never>((subscriber) => {
    const error = (cause: unknown): void => subscriber.error(cause);
    const sceneRender = { scene: rendered, isDue: false, fail: error };
    const frame = engineFrameOf(rendered.getEngine());
    const scenes = frame.add(loopOf(time).observers, sceneRender, subscriber);
    subscribeFor(subscriber, frames, () => frame.draw(scenes, sceneRender));
  })
    .pipe(takeUntil(disposed(scene)))
    .subscribe();
}
