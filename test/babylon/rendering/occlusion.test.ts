import { occlusion } from 'tickstream/babylon';
import { expect, it } from 'vitest';
import { record } from '../../support/loops';
import { marbles } from '../../support/marbles';
import { createStage, describeWithBabylon } from '../packages';

// NullEngine has no queries: rendering.test.ts has the cases that need a GPU.
describeWithBabylon('occlusion', (babylon) => {
  it('tells whether any mesh was drawn, and completes when all are disposed', () => {
    const { scene, box } = createStage(babylon);
    const other = box.clone('other');
    const steps = {
      r: () => scene.render(),
      a: () => box.setEnabled(false),
      b: () => (other.position.z = -50),
      c: () => box.setEnabled(true),
      x: () => other.dispose(),
      y: () => box.dispose(),
    };
    marbles(({ hot, expectObservable }) => {
      const script = '  -rrarbrrcrxry';
      const expected = '-t----f--t--|';
      hot(script, steps).subscribe((step) => step());
      expectObservable(occlusion([box, other])).toBe(expected, { t: true, f: false });
    });
  });

  it('waits for the next render when subscribed at the end of one', () => {
    const { scene, box } = createStage(babylon);
    const seen: boolean[] = [];
    scene.onAfterRenderObservable.addOnce(() => occlusion(box).subscribe((is) => seen.push(is)));
    scene.render();
    scene.render();
    expect(seen).toEqual([true]);
  });

  it('completes at once with nothing to watch, and with the scene', () => {
    const { scene, box } = createStage(babylon);
    const seen = record(occlusion(box));
    scene.dispose();
    const all = [seen, record(occlusion(box)), record(occlusion([]))];
    expect(all.map((each) => each.completed)).toEqual([true, true, true]);
  });

  it('serves overlapping subscribers, and leaves nothing after the last', () => {
    const { scene, box } = createStage(babylon);
    const group = scene.renderingManager.getRenderingGroup(0);
    const state = () => [
      Object.hasOwn(box, '_checkOcclusionQuery'),
      Reflect.get(group, '_opaqueSortCompareFn'),
      scene.onBeforeDrawPhaseObservable.hasObservers(),
      scene.onAfterDrawPhaseObservable.hasObservers(),
      scene.onAfterRenderObservable.hasObservers(),
    ];
    const before = state();
    const [first, second] = [record(occlusion(box)), record(occlusion(box))];
    scene.render();
    first.stop();
    scene.render();
    second.stop();
    expect([first.values, second.values, state()]).toEqual([[true], [true], before]);
  });

  it('refuses what one box cannot stand for', () => {
    const { camera, box } = createStage(babylon);
    const far = box.clone('far').addLODLevel(10, null);
    expect(() => occlusion(camera as never)).toThrow('occlusion: mesh must be a Babylon mesh');
    expect(() => occlusion([box, far])).toThrow("meshes[1] must be without Babylon's own levels");
    expect(() => occlusion([box, createStage(babylon).box])).toThrow('in the same scene');
    expect(() => occlusion(box.createInstance('i') as never)).toThrow('not an instance');
    expect(() => occlusion(box)).toThrow('without instances (its box does not cover them)');
  });
});
