import { Subject, Subscription } from 'rxjs';
import { requireRewind, type Rewind } from '../../loop/local-time';
import type { Character, CharacterControllerLike } from '../characters';
import { type BodyLike, type HavokBody, requireBody } from '../havok';
import { disposed, fromBabylon } from '../observables';
import { type Physics, type PhysicsInternals, requirePhysics, requireSameTicks } from '../physics';
import { BodyRewinder } from './body-rewinder';
import { CharacterRewinder } from './character-rewinder';
import type { Rewinder } from './rewinder';

/** A body follows one rewind at most, since two would fight over it. */
const subscriptions = /* @__PURE__ */ new WeakMap<HavokBody, Subscription>();

/**
 * Has a body or a character take part in a rewind. While the rewind runs, the body retraces its path
 * and pushes whatever is in its way. Afterwards it goes on with the velocity that it had then.
 *
 * This lasts until it is unsubscribed, the body is given to a rewind again, or the body, the rewind
 * or the physics is disposed.
 *
 * @example
 * const rewind = createRewind(world, { duration: 3000, while: () => isRewindHeld });
 * for (const crate of crates) rewindBody(rewind, physics, crate);
 */
export function rewindBody<Body extends BodyLike>(
  rewind: Rewind,
  physics: Physics<Body>,
  body: Body | Character<Body> | CharacterControllerLike,
): Subscription {
  const call = 'rewindBody';
  const timeline = requireRewind(call, rewind);
  const internals = requirePhysics(call, physics);
  const { time, world, characters, lifetime } = internals;
  const opened = requireBody(call, world, characters.bodyOf(call, body));
  requireSameTicks(call, timeline, time);
  if (lifetime.closed || opened.isDisposed) return Subscription.EMPTY;

  subscriptions.get(opened)?.unsubscribe();
  const character = characters.of(opened);
  const subscription = character
    ? follow(rewind, internals, opened, new CharacterRewinder(world, character))
    : follow(rewind, internals, opened, new BodyRewinder(internals, opened));
  subscriptions.set(opened, subscription);
  subscription.add(() => subscriptions.delete(opened));
  subscription.add(disposed(opened.transformNode).subscribe(() => subscription.unsubscribe()));
  lifetime.add(subscription);
  return subscription;
}

/** Passes the state after each step through the rewind, and leads the body to what comes out. */
function follow<State>(
  rewind: Rewind,
  { world: { scene }, exempt }: PhysicsInternals,
  body: HavokBody,
  rewinder: Rewinder<State>,
): Subscription {
  const state$ = new Subject<State>();
  /** Set during a rewind. */
  let past: State | undefined;
  const resume = (state: State): void => {
    past = undefined;
    exempt.delete(body);
    if (!body.isDisposed) rewinder.release(state);
  };

  const subscription = state$.pipe(rewind.track(rewinder.lerp, { resume })).subscribe((state) => {
    if (!rewind.rewinding || body.isDisposed) return;
    past = state;
    // The past has its slow motion in it already, and a zone of scale 0 must not hold the body.
    exempt.add(body);
  });
  if (subscription.closed) return subscription;
  state$.next(rewinder.read());

  const beforeStep = (): void => {
    if (body.isDisposed) subscription.unsubscribe();
    else if (past) rewinder.lead(past);
    else rewinder.watch?.();
  };
  const afterStep = (): void => {
    if (!body.isDisposed) state$.next(rewinder.read());
  };
  subscription.add(fromBabylon(scene.onBeforePhysicsObservable).subscribe(beforeStep));
  subscription.add(fromBabylon(scene.onAfterPhysicsObservable).subscribe(afterStep));
  subscription.add(() => {
    if (past) resume(past);
  });
  return subscription;
}
