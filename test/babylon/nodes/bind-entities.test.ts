import { map, of, Subject } from 'rxjs';
import { interpolate } from 'tickstream';
import { bindEntities, type EntityBinding, setPose } from 'tickstream/babylon';
import { lerpByKey, lerpPose } from 'tickstream/math';
import { expect, it } from 'vitest';
import { record, startLoop } from '../../support/loops';
import { createStage, describeWithBabylon, marbles } from '../packages';

const entity = (id: string, x = 0) => ({ id, position: { x, y: 0, z: 0 } });
type Entity = ReturnType<typeof entity>;

describeWithBabylon('bindEntities', (babylon) => {
  function setUp(
    changes: Partial<EntityBinding<Entity, InstanceType<typeof babylon.TransformNode>>> = {},
  ) {
    const { scene } = createStage(babylon);
    const bind = bindEntities(scene, {
      key: ({ id }: Entity) => id,
      create: ({ id }) => new babylon.TransformNode(id, scene),
      update: setPose,
      ...changes,
    });
    const nodes = () =>
      scene.transformNodes
        .map(({ name, position }) => `${name}${position.x}`)
        .sort()
        .join(' ');
    return { scene, bind, nodes };
  }

  it.each([
    ['completes', '-a-b-c-|', '^-------', '-a-b-c-|'],
    ['fails', '-a-b-#', '^-----', '-a-b-#'],
    ['is unsubscribed', '-a-b-c', '^---!', '-a-b'],
    ['is empty', '-|', '^-', '-|'],
    ['never emits', '---', '^-!', '---'],
  ])('keeps a node for each entity, and none once the pipeline %s', (_, source, span, expected) => {
    const { bind, nodes } = setUp();
    const lists = {
      a: [entity('a', 1)],
      b: [entity('b', 5), entity('a', 2)],
      c: [entity('c'), entity('b', 6)],
    };
    marbles().run(({ cold, expectObservable }) => {
      const shown = cold(source, lists).pipe(bind, map(nodes));
      expectObservable(shown, span).toBe(expected, { a: 'a1', b: 'a2 b5', c: 'b6 c0' });
    });
    expect(nodes()).toBe('');
  });

  it('creates once, and disposes with the entity as last drawn', () => {
    const log: string[] = [];
    const { bind } = setUp({
      dispose: (view, last) => log.push(`${view.uniqueId} ${last.position.x}`),
    });
    const lists = new Subject<Entity[]>();
    lists.pipe(bind).subscribe();
    for (const list of [[entity('a', 1)], [entity('a', 2)], [], []]) lists.next(list);
    expect(log).toEqual([expect.stringMatching(/^\d+ 2$/)]);
  });

  it('ends with the scene', () => {
    const { scene, bind } = setUp();
    const lists = new Subject<Entity[]>();
    const seen = record(lists.pipe(bind));
    lists.next([entity('a')]);
    scene.dispose();
    expect([seen.completed, lists.observed]).toEqual([true, false]);
  });

  it('leaves no view when making one ends the pipeline', () => {
    const { scene, bind, nodes } = setUp({
      create: ({ id }) => (id === 'b' && seen.stop(), new babylon.TransformNode(id, scene)),
    });
    const lists = new Subject<Entity[]>();
    const seen = record(lists.pipe(bind));
    lists.next([entity('a'), entity('b'), entity('c')]);
    expect(nodes()).toBe('');
  });

  it.each([
    [[entity('a'), entity('a')], 'bindEntities: two entities have the key "a"'],
    [[entity('a'), {}], "bindEntities: an entity's key must be defined, got undefined"],
    [[entity('a', NaN)], 'setPose: pose.position.x must be a finite number, got NaN'],
    [new Set(), 'bindEntities: each value must be an array, got an object'],
  ])('errors on %j, and cleans up', (list, message) => {
    const { bind, nodes } = setUp();
    expect(String(record(of(list as Entity[]).pipe(bind)).error)).toContain(message);
    expect(nodes()).toBe('');
  });

  it('does linear work', () => {
    let calls = 0;
    const count = () => calls++;
    const { scene } = createStage(babylon);
    const ids = Array.from({ length: 100_000 }, (_, i) => i);
    of(ids, ids.map((id) => id + 50_000).reverse())
      .pipe(bindEntities(scene, { key: (id) => id, create: count, update: count, dispose: count }))
      .subscribe();
    expect(calls).toBe(150_000 + 200_000 + 150_000);
  });

  it('refuses bad arguments at the call', () => {
    expect(() => setUp({ update: undefined })).toThrow('bindEntities: update must be a function');
    expect(() => bindEntities({} as never, {} as never)).toThrow('bindEntities: scene must be');
    expect(() => setPose({} as never, entity('a'))).toThrow('setPose: node must be');
  });
});

describeWithBabylon('entities from ticks to meshes', (babylon) => {
  it('are blended and bound without a type annotation', () => {
    const { scene, box } = createStage(babylon);
    const { loop, clock } = startLoop();
    loop.tick$
      .pipe(
        map(({ time }) => [entity('a', time)]),
        interpolate(
          loop,
          lerpByKey(({ id }) => id, lerpPose),
        ),
        bindEntities(scene, {
          key: ({ id }) => id,
          create: ({ id }) => box.createInstance(id),
          update: setPose,
        }),
      )
      .subscribe();
    clock.advance(25);
    expect(box.instances.map(({ position }) => position.x)).toEqual([15]);
  });
});
