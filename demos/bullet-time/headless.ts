// The game in Node, for `playRecording` and the checks. The page never loads this file.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import HavokPhysics from '@babylonjs/havok';
import { HavokPlugin, NullEngine, Scene, Vector3 } from 'babylonjs';
import { map, NEVER, type Observable } from 'rxjs';
import type { ControlEvent, Loop } from 'tickstream';
import type { Pose } from 'tickstream/math';
import { startGame } from './game';
import type { Bullet, Runner } from './rules';

export interface State {
  readonly runner: Runner;
  readonly robots: readonly Pose[];
  readonly bullets: readonly Bullet[];
  readonly hits: number;
  /** Each crate's position and rotation, as seven numbers. */
  readonly crates: readonly number[][];
}

const wasm = createRequire(import.meta.url).resolve('@babylonjs/havok/lib/esm/HavokPhysics.wasm');

/** Emits all that moves, after each tick. A recording brings its own seed and its use of the panel. */
export async function createGame(
  loop: Loop,
  input$: Observable<ControlEvent>,
): Promise<Observable<State>> {
  // Contacts come out the same only in a Havok that has held no other bodies.
  const havok = await HavokPhysics({ wasmBinary: new Uint8Array(readFileSync(wasm)).buffer });
  const engine = new NullEngine();
  loop.disposed$.subscribe(() => engine.dispose());
  const scene = new Scene(engine);
  scene.enablePhysics(new Vector3(0, -9.81, 0), new HavokPlugin(true, havok));

  const panel = { effect$: NEVER, clear$: NEVER, stopOnHit$: NEVER };
  const { fight, crates } = startGame(loop, input$, { scene, panel, seed: 1 });
  let hits = 0;
  fight.hit$.subscribe(() => hits++);
  return loop.ticks({ name: 'state', phase: 'post' }).pipe(
    map(() => ({
      runner: fight.runner.value,
      robots: fight.robots.map(({ value }) => value),
      bullets: Array.from(fight.bullets, ({ value }) => value),
      hits,
      crates: crates.map(({ position, rotationQuaternion }) => [
        ...position.asArray(),
        ...rotationQuaternion!.asArray(),
      ]),
    })),
  );
}
