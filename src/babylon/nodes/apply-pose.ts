import { Observable, tap, type Observer } from 'rxjs';
import type { Pose } from '../../math/geometry';
import { disposed } from '../observables';
import { type NodeLike, requireNode, writePose } from './set-pose';

/**
 * An observer that writes each pose to the node, in its parent's space. Parts that the pose or the
 * node lacks are left alone. Disposing the node unsubscribes the pipeline.
 *
 *     states$.pipe(interpolate(loop, lerpPose)).subscribe(applyPose(ship));
 *
 * The observer ends with its pipeline, so call `applyPose` anew for each `subscribe`.
 */
export function applyPose(node: NodeLike): Observer<Pose> {
  requireNode('applyPose', node);

  // A plain observer cannot end its own subscription, but a `Subscriber` can: `subscribe` adopts
  // one as the subscription itself. The public way to get one is to be subscribed to.
  let observer!: Observer<Pose>;
  new Observable<Pose>((subscriber) => {
    observer = subscriber;
    return disposed(node).subscribe(() => subscriber.complete());
  })
    .pipe(tap((pose) => writePose('applyPose', node, pose)))
    .subscribe();
  return observer;
}
