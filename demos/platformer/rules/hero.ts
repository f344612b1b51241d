// A player's hero: a character of the physics, which that player's buttons and stick drive.
import { PhysicsCharacterController } from 'babylonjs';
import { map, share } from 'rxjs';
import { type Aim, createCooldown, withActions } from 'tickstream';
import { cos, sin, type Vec3 } from 'tickstream/math';
import type { Player } from '../controls';
import { addNode } from './bodies';
import { takeBlows } from './damage';
import { dashes, jumps, swings, SWINGS } from './moves';
import type { Hero, Level } from './state';
import { steer } from './steering';
import { above, vector } from './vectors';

export const HEARTS = 3;
export const HERO_HEIGHT_M = 1.5;
/** The collision group of the heroes, who pass through each other. */
export const HERO_GROUP = 2;
const JUMP_M_PER_S = 11;
const MALLET_REACH_M = 1.1;
const RECOVERY_MS = 1200;

/** Where a seat's hero appears at a checkpoint. */
export function spawnPoint({ x, y, z }: Vec3, seat: number): Vec3 {
  return above({ x: x + 1.2 * seat, y, z }, HERO_HEIGHT_M);
}

export function addHero(level: Level, player: Player, aim: Aim, checkpoint: Vec3): Hero {
  // A player who joins later drops in on the first.
  const first = level.heroes[0]?.character.position;
  const start = first ? above(first, 1) : spawnPoint(checkpoint, player.seat);
  const capsule = { capsuleHeight: HERO_HEIGHT_M, capsuleRadius: 0.4 };
  const controller = new PhysicsCharacterController(vector(start), capsule, level.scene);
  controller.characterStrength = 700;
  controller.maxStepHeight = 0.3;
  controller.shape.filterMembershipMask = HERO_GROUP;
  controller.shape.filterCollideMask = ~HERO_GROUP;

  const node = addNode(level, `hero ${player.seat}`, start);
  const character = level.physics.addCharacter(controller, node);
  const time = level.zones.timeOf(node);
  const hero: Hero = {
    player,
    node,
    character,
    time,
    recovery: createCooldown(time, RECOVERY_MS),
    hearts: HEARTS,
    drive: { x: 0, y: 0, z: 0 },
    isDashing: false,
    swing: null,
  };
  level.heroes.push(hero);

  // The buttons decide what the hero does, and then the stick decides where it goes.
  const input$ = time.ticks({ name: 'buttons' }).pipe(
    withActions(player.actions),
    map(([, input]) => input),
    share(),
  );
  const isGrounded = (): boolean => character.isGrounded;
  jumps(time, input$, isGrounded).subscribe(() => character.jump(JUMP_M_PER_S));
  dashes(time, input$, isGrounded).subscribe((isDashing) => (hero.isDashing = isDashing));
  swings(time, input$).subscribe(({ swing, phase }) => {
    hero.swing = phase === 'end' ? null : swing;
    if (phase === 'strike') strike(level, hero, SWINGS[swing].power);
  });
  time
    .ticks({ name: 'steering', after: 'buttons' })
    .pipe(withActions(player.actions))
    .subscribe(([tick, input]) => steer(hero, input, aim.value.yaw, tick.deltaSeconds));
  takeBlows(level, hero);
  return hero;
}

function strike({ events }: Level, { character }: Hero, power: number): void {
  const { position, facing } = character;
  const x = position.x + MALLET_REACH_M * sin(facing);
  const z = position.z + MALLET_REACH_M * cos(facing);
  events.publish('strike', { at: { x, y: position.y, z }, facing, power });
}
