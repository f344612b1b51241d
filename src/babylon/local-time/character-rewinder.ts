import { IDENTITY, lerp, lerpVec3, slerp } from '../../math/geometry';
import type { CharacterState, TickedCharacter } from '../characters';
import type { World } from '../havok';
import { aim, isApart, NO_PRESTEP, type Rewinder } from './rewinder';

type Motion = CharacterState['motion'];

interface State extends CharacterState {
  /** Two states with the same number have no teleport between them. */
  readonly stretch: number;
}

/** Takes a character through its past. Its body is given targets, and so pushes what is in its way. */
export class CharacterRewinder implements Rewinder<State> {
  readonly #world: World;
  readonly #character: TickedCharacter;
  #stretch = 0;
  #stretchCount = 0;
  /** The character's count of teleports when this class last looked. */
  #jumpCount: number;
  /** The body's own prestep type. Set during a rewind. */
  #prestep: number | undefined;

  constructor(world: World, character: TickedCharacter) {
    this.#world = world;
    this.#character = character;
    this.#jumpCount = character.jumpCount;
  }

  readonly lerp = (from: State, to: State, alpha: number): State =>
    from.stretch === to.stretch
      ? {
          position: lerpVec3(from.position, to.position, alpha),
          rotation: slerp(from.rotation, to.rotation, alpha),
          motion: lerpMotion(from.motion, to.motion, alpha),
          stretch: from.stretch,
        }
      : from;

  read(): State {
    const character = this.#character;
    if (this.#prestep === undefined && character.jumpCount !== this.#jumpCount) {
      this.#stretch = ++this.#stretchCount;
    }
    this.#jumpCount = character.jumpCount;
    return { ...character.save(), stretch: this.#stretch };
  }

  lead(past: State): void {
    const character = this.#character;
    const { body } = character;
    this.#prestep ??= body.getPrestepType();
    if (past.stretch !== this.#stretch || character.jumpCount !== this.#jumpCount) this.#put(past);
    body.setPrestepType(NO_PRESTEP);
    character.next = past;
    aim(this.#world, body, 0, { position: past.position, rotation: IDENTITY });
  }

  release(past: State): void {
    const character = this.#character;
    const { body } = character;
    if (past.stretch !== this.#stretch || isApart(character.position, past.position))
      this.#put(past);
    if (this.#prestep !== undefined) body.setPrestepType(this.#prestep);
    this.#prestep = character.next = undefined;
    // A kinematic body keeps the velocity that took it to its latest target.
    body.setLinearVelocity(body.getLinearVelocity().scale(0));
    character.load(past, false);
  }

  #put(past: State): void {
    const character = this.#character;
    if (this.#prestep !== undefined) character.body.setPrestepType(this.#prestep);
    character.load(past, true);
    this.#stretch = past.stretch;
    this.#jumpCount = character.jumpCount;
  }
}

/** A landing or a take-off changes the motion at once. Between its two ticks, a character is in the air. */
function lerpMotion(from: Motion, to: Motion, alpha: number): Motion {
  if (!from.ground !== !to.ground) return from.ground ? to : from;
  return {
    ...from,
    levelVelocity: lerpVec3(from.levelVelocity, to.levelVelocity, alpha),
    upwardSpeed: lerp(from.upwardSpeed, to.upwardSpeed, alpha),
  };
}
