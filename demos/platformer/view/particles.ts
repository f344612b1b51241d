import { Color4, ParticleSystem, RawTexture, type Scene, Vector3 } from 'babylonjs';
import type { TimeSource } from 'tickstream';
import { bindParticles } from 'tickstream/babylon';
import type { Vec3 } from 'tickstream/math';
import { COLORS } from './palette';

export interface Look {
  readonly colors: readonly [string, string];
  /** The radius of the sphere in which particles are born. */
  readonly radius: number;
  /** The largest size, the highest speed and the longest life, in metres and seconds. */
  readonly size: number;
  readonly speed: number;
  readonly life: number;
  readonly gravity: number;
}

const { white, brass, stone, slow, rewind, danger } = COLORS;
export const LOOKS = {
  sparks: { colors: [white, brass], radius: 0.3, size: 0.3, speed: 11, life: 0.45, gravity: 12 },
  dust: { colors: [white, stone], radius: 0.3, size: 0.2, speed: 1.6, life: 0.45, gravity: -1 },
  confetti: { colors: [brass, danger], radius: 0.4, size: 0.24, speed: 7, life: 1.6, gravity: 6 },
  motes: { colors: [white, slow], radius: 5.5, size: 0.16, speed: 0.5, life: 2, gravity: 2 },
  rewind: { colors: [white, rewind], radius: 1.8, size: 0.18, speed: 0.5, life: 0.7, gravity: -12 },
} satisfies Record<string, Look>;

/** Confetti that runs on `time`, and ends with it. None flies until there is a rate or a burst. */
export function addParticles(scene: Scene, time: TimeSource, look: Look): ParticleSystem {
  const system = new ParticleSystem('particles', 200, scene);
  system.particleTexture = RawTexture.CreateRGBATexture(
    Uint8Array.of(255, 255, 255, 255),
    1,
    1,
    scene,
  );
  system.blendMode = ParticleSystem.BLENDMODE_STANDARD;
  system.emitter = Vector3.Zero();
  system.createSphereEmitter(look.radius);
  system.color1 = Color4.FromHexString(look.colors[0]);
  system.color2 = Color4.FromHexString(look.colors[1]);
  system.colorDead = system.color2;
  [system.minSize, system.maxSize] = [look.size / 2, look.size];
  [system.minEmitPower, system.maxEmitPower] = [look.speed / 3, look.speed];
  [system.minLifeTime, system.maxLifeTime] = [look.life / 2, look.life];
  [system.minAngularSpeed, system.maxAngularSpeed] = [-5, 5];
  system.gravity = new Vector3(0, -look.gravity, 0);
  system.updateSpeed = 1 / 60; // Lives and speeds are then in seconds.
  system.emitRate = 0;
  system.start();
  bindParticles(time, system);
  time.disposed$.subscribe(() => system.dispose());
  return system;
}

export function burst(system: ParticleSystem, { x, y, z }: Vec3, count: number): void {
  system.emitter = new Vector3(x, y, z);
  system.manualEmitCount = count;
}
