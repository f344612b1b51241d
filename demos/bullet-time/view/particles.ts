import { Color4, ParticleSystem, Vector3, type Scene } from 'babylonjs';
import { paint } from './materials';

/** A fountain of blue sparks. */
export function buildVent(scene: Scene, at: Vector3): ParticleSystem {
  const vent = buildSparks(scene, 'vent', '#6fa8ff', '#c8f0ff');
  vent.emitter = at;
  vent.createPointEmitter(new Vector3(-0.16, 1, -0.16), new Vector3(0.16, 1, 0.16));
  [vent.minEmitPower, vent.maxEmitPower] = [4.5, 7];
  [vent.minLifeTime, vent.maxLifeTime] = [1.2, 1.9];
  vent.emitRate = 70;
  vent.start();
  return vent;
}

/** Sparks that fly in all directions, when `manualEmitCount` is set. */
export function buildBurst(scene: Scene, at: Vector3): ParticleSystem {
  const burst = buildSparks(scene, 'burst', '#3ee0b0', '#ffe9a8');
  burst.emitter = at;
  burst.createSphereEmitter(0.2);
  [burst.minEmitPower, burst.maxEmitPower] = [2, 6];
  [burst.minLifeTime, burst.maxLifeTime] = [0.3, 0.7];
  burst.manualEmitCount = 0;
  burst.start();
  return burst;
}

function buildSparks(scene: Scene, name: string, from: string, to: string): ParticleSystem {
  const sparks = new ParticleSystem(name, 160, scene);
  sparks.particleTexture = paint(scene, 32, (pen) => {
    const fade = pen.createRadialGradient(0, 0, 0, 0, 0, 1);
    fade.addColorStop(0.2, '#fff');
    fade.addColorStop(0.45, '#666');
    fade.addColorStop(1, '#000');
    pen.fillStyle = fade;
    pen.fillRect(-1, -1, 2, 2);
  });
  sparks.blendMode = ParticleSystem.BLENDMODE_ADD;
  sparks.color1 = Color4.FromHexString(from);
  sparks.color2 = Color4.FromHexString(to);
  sparks.colorDead = new Color4(0.1, 0.2, 0.6, 0);
  [sparks.minSize, sparks.maxSize] = [0.18, 0.45];
  sparks.gravity = new Vector3(0, -6, 0);
  sparks.updateSpeed = 1 / 60; // Lives and speeds are then in seconds.
  return sparks;
}
