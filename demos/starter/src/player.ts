import { filter, map, type Observable, switchMap } from 'rxjs';
import { button, createActions, createCooldown, slowMotion, stick, withActions } from 'tickstream';
import type { ControlEvent, Loop, Timeline } from 'tickstream';

const controls = {
  roll: stick([
    { up: 'KeyW', down: 'KeyS', left: 'KeyA', right: 'KeyD' },
    { up: 'ArrowUp', down: 'ArrowDown', left: 'ArrowLeft', right: 'ArrowRight' },
    { x: 'PadLeftX', y: 'PadLeftY' },
  ]),
  slow: button(['Space', 'PadA']),
};

/** What the player does to the world. `input` is the devices, a recording or a test's keys. */
export function createPlayer(loop: Loop, world: Timeline, input: Observable<ControlEvent>) {
  const actions = createActions(loop, controls, { input });
  // On the loop's time, so that slow motion does not slow its own recharge.
  const recharge = createCooldown(loop, 3000);

  return {
    /** The force on the ball, in each tick. */
    push$: world.ticks({ name: 'push' }).pipe(
      withActions(actions),
      map(([, { roll }]) => ({ x: roll.x * 60, y: 0, z: roll.y * 60 })),
    ),

    /** While this is subscribed, a press slows the world. */
    slowMotion$: world.ticks({ name: 'slow motion' }).pipe(
      withActions(actions),
      filter(([, { slow }]) => slow.pressed),
      recharge.gate,
      switchMap(() => world.warp(slowMotion({ scale: 0.2, duration: 2000, ease: 250 }))),
    ),

    /** From 0 after a slow motion starts, to 1 when the next may. */
    charge$: recharge.progress$,
  };
}
