import { merge, type Observable, Subscription } from 'rxjs';
import { intercept, override } from '../../internal/util';
import { requireKnownOptions, requireWhole } from '../../internal/validate';
import { requireTimeSource, type TimeSource } from '../../loop/core';
import { requireZones, type Zones } from '../../loop/local-time';
import type { Pose } from '../../math/geometry';
import type { Tick } from '../../time/frames';
import { type Character, type CharacterControllerLike, CharacterSet } from '../characters';
import { type Collision, PhysicsEvents, type Trigger } from '../collisions';
import {
  type BodyLike,
  type BodyNode,
  type HavokBody,
  nestedBodies,
  type PhysicsSceneLike,
  refreshWorldMatrices,
  requireBody,
  requireWorld,
  syncNested,
  TELEPORT,
  type World,
} from '../havok';
import { type NodeLike, requirePose, writePose } from '../nodes';
import { afterDisposed } from '../observables';
import { BodyTimes } from './body-times';
import { CharacterClock } from './character-clock';
import { physicsInternals, requireSameTicks } from './internals';
import { drawBlended, PoseInterpolator } from './poses';
import { PhysicsStepper } from './stepper';

export interface PhysicsOptions {
  /** The number of equal steps that Havok splits a tick into; 1 by default. */
  substeps?: number;
  /**
   * Runs every body, thin instance and character at the speed of its place in these zones, times that
   * of the timeline that it is bound to. One that has a `zones.timeOf` follows that timeline.
   */
  zones?: Zones;
}

/** A scene's Havok world, stepped by a timeline. */
export interface Physics<Body = BodyLike> {
  /**
   * Moves a `PhysicsCharacterController` in every tick, after the bodies, and draws `node` at its
   * centre, interpolated. Disposing the node disposes the controller, as it would a body.
   *
   * @example
   * const controller = new PhysicsCharacterController(start, { capsuleRadius: 0.4 }, scene);
   * const hero = physics.addCharacter(controller, mesh);
   * hero.move({ x: 5, y: 0, z: 0 });
   * physics.trigger$.pipe(filter(({ a, b }) => a === hero.body || b === hero.body));
   */
  addCharacter(controller: CharacterControllerLike, node: NodeLike): Character<Body>;
  /**
   * Moves the body in the time of `time`. The binding lasts until it is unsubscribed, the body is
   * bound again, or the body or `time` is disposed. The body's velocity, forces and impulses keep
   * their meaning, measured in that time. A character, or its controller, is bound in the same way.
   *
   * @example
   * physics.bind(enemies, crate.physicsBody);
   * enemies.scale = 0.5; // the same arc, in twice the time
   */
  bind(time: TimeSource, body: Body | Character<Body> | CharacterControllerLike): Subscription;
  /**
   * Moves the body to `pose` at once, in its parent's space. The body keeps its velocity, and the
   * jump is not interpolated. For a character, or its controller, the pose is that of its node.
   */
  teleport(body: Body | Character<Body> | CharacterControllerLike, pose: Pose): void;
  /**
   * Emits collisions inside the tick, after the step, so handlers may change the world. Events are
   * for pairs of bodies, whatever their shapes. Each 'start' has exactly one 'end', also when a
   * body is disposed. A late subscriber first gets a 'start' for each pair that touches already.
   */
  readonly collision$: Observable<Collision<Body>>;
  /** Emits trigger entries and exits by the same rules as `collision$`, and after its events. */
  readonly trigger$: Observable<Trigger<Body>>;
  /** Completes the streams, ends the bindings and hands stepping back to Babylon. */
  dispose(): void;
}

/** The plugins that a timeline steps at present. */
const steppedPlugins = new WeakSet<object>();

/**
 * Takes the stepping of the scene's Havok world over from Babylon. Every body moves in the slot
 * 'havok' of the 'physics' phase of `time`, and is drawn interpolated. Stepping ends when the
 * result, `time` or the scene is disposed.
 *
 * @example
 * scene.enablePhysics(gravity, new HavokPlugin(true, await HavokPhysics()));
 * const physics = createPhysics(loop, scene, { substeps: 2 });
 * loop.tick$.subscribe(() => ship.applyForce(thrust, ship.getObjectCenterWorld()));
 * physics.collision$.pipe(filter(({ type }) => type === 'start')).subscribe(playThud);
 */
export function createPhysics<Body extends BodyLike>(
  time: TimeSource,
  scene: PhysicsSceneLike<Body>,
  options?: PhysicsOptions,
): Physics<Body>;
export function createPhysics(
  time: TimeSource,
  scene: PhysicsSceneLike,
  options: PhysicsOptions = {},
): Physics {
  const node = requireTimeSource('createPhysics', time);
  const world = requireWorld('createPhysics', scene);
  requireKnownOptions('createPhysics', options, ['substeps', 'zones']);
  const { substeps = 1 } = options;
  requireWhole('createPhysics', 'substeps', substeps, 1);
  const zones =
    options.zones === undefined ? undefined : requireZones('createPhysics', options.zones);
  if (zones) requireSameTicks('createPhysics', zones.time, node);
  const { plugin } = world;
  if (steppedPlugins.has(plugin)) {
    throw new Error(
      'createPhysics: a timeline steps this scene already; dispose its physics first',
    );
  }

  const lifetime = takeOver(world);
  const poses = new PoseInterpolator(world);
  const isPosed = (body: HavokBody, index: number): boolean =>
    !characters.of(body) && stepper.targets.isPosed(body, index);
  const times = new BodyTimes(node, world, zones, isPosed);
  // This wrap is installed first and removed last, because others wrap the same method.
  const stopWatchingBodies = intercept(plugin, 'removeBody', (removeBody, body) => {
    times.forget(body);
    stepper.targets.forget(body);
    characterClock.forget(body);
    characters.forget(body);
    poses.forget(body);
    removeBody(body);
  });
  const events = new PhysicsEvents(world, lifetime, (body, index) => times.scaleOf(body, index));
  const stepper: PhysicsStepper = new PhysicsStepper(node, world, times, substeps, lifetime);
  const secondsOf = (body: HavokBody, index?: number): number => stepper.secondsOf(body, index);
  const characterClock = new CharacterClock(node, world, lifetime, secondsOf);
  const characters: CharacterSet = new CharacterSet(
    { world, events, poses, secondsOf, steps: stepper },
    lifetime,
  );

  const step = ({ deltaSeconds, time: now }: Tick): void => {
    poses.beginTick();
    events.beginTick(now);
    if (deltaSeconds > 0) {
      world.scene.onBeforePhysicsObservable.notifyObservers(scene);
      if (lifetime.closed) return;
      poses.beforeStep();
      events.beforeStep();
      stepper.step(deltaSeconds, () => events.afterSubstep());
      characters.step();
      events.afterCharacters();
      characterClock.afterStep();
      poses.afterStep();
      world.scene.onAfterPhysicsObservable.notifyObservers(scene);
    }
    events.emit();
  };

  const bind = (timeSource: TimeSource, subject: object): Subscription => {
    const timeline = requireTimeSource('physics.bind', timeSource);
    const body = requireBody('physics.bind', world, characters.bodyOf('physics.bind', subject));
    requireSameTicks('physics.bind', timeline, node);
    if (lifetime.closed || body.isDisposed) return Subscription.EMPTY;
    return times.bind(timeline, body);
  };

  const addCharacter = (controller: CharacterControllerLike, mesh: NodeLike): Character => {
    const character = characters.add(controller, mesh);
    if (!zones) return character;
    // A character has one time, by whichever of its objects that time is asked for.
    for (const alias of [character, controller, character.body.transformNode]) {
      zones.addAlias(alias, mesh);
    }
    character.lifetime.add(() => {
      const own = zones.timelineOf(mesh);
      if (own?.thing === character) own.dispose();
    });
    return character;
  };

  const teleport = (subject: object, pose: Pose): void => {
    const bodyLike = characters.bodyOf('physics.teleport', subject);
    const body = requireBody('physics.teleport', world, bodyLike);
    if (lifetime.closed) throw new Error('physics.teleport: the physics is disposed');
    if (body.isDisposed) throw new Error('physics.teleport: the body is disposed');
    if (body.numInstances) {
      throw new Error('physics.teleport: the body has thin instances, and so no single pose');
    }
    requirePose('physics.teleport', pose);
    // The pose is in the space of a parent that may be blended too.
    poses.withTruePoses(() => {
      const character = characters.of(body);
      const moved = character?.node ?? body.transformNode;
      writePose(moved, pose);
      refreshWorldMatrices(moved);
      character?.followNode();
      const prestep = body.getPrestepType();
      body.setPrestepType(TELEPORT);
      plugin.setPhysicsBodyTransformation(body, body.transformNode);
      body.setPrestepType(prestep);
      characters.leaveRidersOf(body);
      stepper.targets.forget(body);
      events.recheckContacts(body);
      poses.resetTrack(body);
      keepBodiesBelow(moved);
    });
  };

  /**
   * Havok leaves the bodies below a teleported one where they are, so their nodes must stay too.
   */
  const keepBodiesBelow = (transformNode: BodyNode): void => {
    const below = new Set(transformNode.getDescendants().map(({ physicsBody }) => physicsBody));
    if (below.size === 0) return;
    const unmoved = nestedBodies(world).filter((body) => below.has(body) && body.disablePreStep);
    syncNested(world, unmoved);
    refreshWorldMatrices(transformNode);
    for (const body of unmoved) poses.parentJumped(body);
  };

  const dispose = (): void => lifetime.unsubscribe();

  lifetime.add(stopWatchingBodies);
  lifetime.add(
    intercept(plugin, 'dispose', (disposePlugin) => {
      dispose();
      disposePlugin();
    }),
  );
  lifetime.add(time.ticks({ name: 'havok', phase: 'physics' }).subscribe(step));
  lifetime.add(drawBlended(time, world, poses));
  // Users' code runs last, and finds everything restored.
  lifetime.add(() => {
    times.unbindAll();
    events.complete();
  });
  lifetime.add(merge(node.disposal.at('release'), afterDisposed(scene)).subscribe(dispose));

  const physics: Physics = {
    addCharacter,
    bind,
    teleport,
    collision$: events.collision$,
    trigger$: events.trigger$,
    dispose,
  };
  const { exempt } = times;
  physicsInternals.set(physics, { time: node, world, lifetime, characters, exempt, teleport });
  return physics;
}

/**
 * Keeps Babylon from stepping the world, and makes the plugin this scene's alone, until
 * unsubscribed.
 */
function takeOver({ scene, plugin }: World): Subscription {
  const { physicsEnabled } = scene;
  scene.physicsEnabled = false;
  // Plugins may share one Havok. What we intercept in it must concern this plugin only.
  const restoreHavok = override(plugin, '_hknp', { value: Object.create(plugin._hknp) });
  // Babylon asks whichever scene rendered last whether this is a large world, and that may be a
  // HUD.
  const restoreRegions = override(plugin, '_areFloatingOriginWorldRegionsEnabled', {
    value: () => scene.floatingOriginMode && !plugin._disableWorldRegions,
  });
  steppedPlugins.add(plugin);
  return new Subscription(() => {
    scene.physicsEnabled = physicsEnabled;
    restoreHavok();
    restoreRegions();
    steppedPlugins.delete(plugin);
  });
}
