import { NullEngine } from '@babylonjs/core/Engines/nullEngine';
import HavokPhysics from '@babylonjs/havok';
import havokUrl from '@babylonjs/havok/lib/esm/HavokPhysics.wasm?url&inline';
import { map, type Observable } from 'rxjs';
import { type ControlEvent, hold, type Loop } from 'tickstream';
import { createPool } from 'tickstream/jobs';
import { type Score, startGame } from './game';
import * as jobs from './jobs';
import { createScenery } from './scenery';

/** The game for a test, with no page and no worker. It emits the score and the bodies in each tick. */
export async function createGame(
  loop: Loop,
  input$: Observable<ControlEvent>,
): Promise<Observable<{ score: Score | undefined; positions: number[][] }>> {
  const havok = await HavokPhysics({ wasmBinary: await (await fetch(havokUrl)).arrayBuffer() });
  const engine = new NullEngine();
  const scenery = createScenery(engine, havok);
  const pool = createPool(jobs, { inline: true });
  loop.disposed$.subscribe(() => [pool, engine].forEach((part) => part.dispose()));

  const score = hold(startGame(loop, input$, scenery, pool).score$, undefined);
  return loop.ticks({ name: 'results', phase: 'post' }).pipe(
    map(() => ({
      score: score.value,
      positions: scenery.scene.meshes.map(({ position }) => position.asArray()),
    })),
  );
}
