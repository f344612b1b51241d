import { concat, type Observable, of, takeUntil } from 'rxjs';
import { createLoop } from 'tickstream';
import { disposed, engineClock } from 'tickstream/babylon';
import { expect, it } from 'vitest';
import { record } from '../../support/loops';
import { createStage, describeWithBabylon } from '../packages';
import { createWorld } from '../physics/physics-world';

/** A script that waits for a stream to end, and then hands out a reward. */
const script = (wait: Observable<unknown>, cancel$: Observable<void>) =>
  record(concat(wait, of('reward')).pipe(takeUntil(cancel$)));
const cancelled = { values: [], completed: true };

describeWithBabylon('disposal cancels a script', (babylon) => {
  it.each(['collision$', 'trigger$'] as const)('that waits for %s, with its timeline', (name) => {
    const { world, physics } = createWorld(babylon);
    const seen = script(physics[name], world.disposed$);
    world.dispose();
    expect(seen).toMatchObject(cancelled);
  });

  it('that waits for a collision, with the scene', () => {
    const { scene, physics } = createWorld(babylon);
    const seen = script(physics.collision$, disposed(scene));
    scene.dispose();
    expect(seen).toMatchObject(cancelled);
  });

  it("that waits for a tick, with the engine that is its loop's clock", () => {
    const { engine } = createStage(babylon);
    const loop = createLoop({ clock: engineClock(engine) });
    loop.start();
    const seen = [disposed(engine), loop.disposed$].map((cancel$) => script(loop.tick$, cancel$));
    engine.dispose();
    expect(seen).toMatchObject([cancelled, cancelled]);
  });
});
