// The game in Node, for the tests. The page never loads this file.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import HavokPhysics from '@babylonjs/havok';
import { HavokPlugin, NullEngine, Scene, Vector3 } from 'babylonjs';
import { map, type Observable } from 'rxjs';
import type { ControlEvent, Loop } from 'tickstream';
import { startGame } from './game';

const wasm = createRequire(import.meta.url).resolve('@babylonjs/havok/lib/esm/HavokPhysics.wasm');

/** A scene with no screen, which ends with the loop. */
export async function createScene(loop: Loop): Promise<Scene> {
  // Contacts come out the same only in a Havok that has held no other bodies.
  const havok = await HavokPhysics({ wasmBinary: new Uint8Array(readFileSync(wasm)).buffer });
  const engine = new NullEngine();
  loop.disposed$.subscribe(() => engine.dispose());
  const scene = new Scene(engine);
  scene.enablePhysics(new Vector3(0, -9.81, 0), new HavokPlugin(true, havok));
  return scene;
}

export interface State {
  readonly mode: string;
  readonly bossHealth: number;
  readonly hearts: readonly number[];
  /** The position and rotation of each body and hero, as seven numbers. */
  readonly poses: readonly number[][];
}

/** Emits all that moves, after each tick. */
export async function createGame(
  loop: Loop,
  input$: Observable<ControlEvent>,
): Promise<Observable<State>> {
  const { mode, course$ } = startGame(loop, input$, { scene: await createScene(loop) });
  return loop.ticks({ name: 'state', phase: 'post', after: 'menu' }).pipe(
    map(() => {
      const { boss, heroes, nodes } = course$.value;
      return {
        mode: mode.value,
        bossHealth: boss.health,
        hearts: heroes.map(({ hearts }) => hearts),
        poses: [...nodes]
          .filter(({ name }) => name !== 'island' && name !== 'gate')
          .map((node) => [...node.position.asArray(), ...node.rotationQuaternion!.asArray()]),
      };
    }),
  );
}
