import { Subject, Subscription } from 'rxjs';
import { fail } from '../../internal/validate';
import { requireRewind, type Rewind } from '../../loop/local-time';
import { type BodyLike, type HavokBody, type PhysicsSceneLike, requireWorld } from '../havok';
import { disposed, fromBabylon } from '../observables';
import type { Physics } from '../physics';
import { BodyRewinder } from './body-rewinder';

/**
 * Has a body take part in a rewind. While the rewind runs, the body retraces its path and pushes
 * whatever is in its way. Afterwards it goes on with the velocity that it had at that moment.
 *
 * This lasts until it is unsubscribed, or until the body, the rewind or the physics is disposed.
 *
 * @example
 * const rewind = createRewind(world, { duration: 3000, while: () => isRewindHeld });
 * for (const crate of crates) rewindBody(rewind, physics, crate);
 */
export function rewindBody<Body extends BodyLike>(
  rewind: Rewind,
  physics: Physics<Body>,
  bodyLike: Body,
): Subscription {
  requireRewind('rewindBody', rewind);
  if (typeof bodyLike?.getPrestepType !== 'function') {
    fail('rewindBody', 'body', 'a PhysicsBody', bodyLike);
  }
  const body = bodyLike as BodyLike as HavokBody;
  if (body.isDisposed) return Subscription.EMPTY;
  const world = requireWorld('rewindBody', body.transformNode.getScene() as PhysicsSceneLike);
  const rewinder = new BodyRewinder(world, physics as Physics, body);

  type State = ReturnType<typeof rewinder.read>;
  const state$ = new Subject<State>();
  /** Set during a rewind. */
  let past: State | undefined;
  const release = (state: State): void => {
    past = undefined;
    if (!body.isDisposed) rewinder.release(state);
  };

  const subscription = state$
    .pipe(rewind.track(rewinder.lerp, { resume: release }))
    .subscribe((state) => {
      if (rewind.rewinding) past = state;
    });
  if (subscription.closed) return subscription;
  state$.next(rewinder.read());
  subscription.add(() => past && release(past));
  subscription.add(disposed(body.transformNode).subscribe(() => subscription.unsubscribe()));
  subscription.add(
    fromBabylon(world.scene.onBeforePhysicsObservable).subscribe(() => {
      if (body.isDisposed) subscription.unsubscribe();
      else if (past) rewinder.lead(past);
      else rewinder.watch();
    }),
  );
  subscription.add(
    fromBabylon(world.scene.onAfterPhysicsObservable).subscribe(() => {
      if (!body.isDisposed) state$.next(rewinder.read());
    }),
  );
  return subscription;
}
