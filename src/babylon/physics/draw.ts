import { catchError, EMPTY, Subscription } from 'rxjs';
import type { TimeSource } from '../../loop/core';
import type { World } from '../havok';
import { fromBabylon } from '../observables';
import type { Poses } from './poses';

/** Shows the blended poses for the length of each frame, and of a render outside the frames. */
export function drawBlended(time: TimeSource, { scene }: World, poses: Poses): Subscription {
  let inFrame = false;
  const drawing = new Subscription(() => poses.settle());
  // A clock's error reaches every slot. The one that steps reports it.
  const subscriptions = [
    time
      .frames({ name: 'havok', phase: 'blend' })
      .pipe(catchError(() => EMPTY))
      .subscribe(({ alpha }) => {
        inFrame = true;
        poses.alpha = alpha;
        poses.show();
      }),
    time
      .frames({ name: 'havok-restore', phase: 'draw', order: Number.MAX_VALUE })
      .pipe(catchError(() => EMPTY))
      .subscribe(() => {
        inFrame = false;
        poses.hide();
      }),
    fromBabylon(scene.onBeforeAnimationsObservable).subscribe(() => poses.show()),
    fromBabylon(scene.onAfterRenderObservable).subscribe(() => {
      if (!inFrame) poses.hide();
    }),
  ];
  for (const subscription of subscriptions) drawing.add(subscription);
  return drawing;
}
