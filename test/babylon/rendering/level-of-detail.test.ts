import { of, Subject } from 'rxjs';
import { levelOfDetail, showLevel } from 'tickstream/babylon';
import { marbles } from 'tickstream/testing';
import { describe, expect, it } from 'vitest';
import { record, startLoop } from '../../support/loops';
import { itKeepsTheOperatorRules } from '../../support/marbles';
import { createStage, describeWithBabylon } from '../packages';

describeWithBabylon('levelOfDetail', (babylon) => {
  function setUp() {
    const stage = createStage(babylon);
    stage.camera.position.z = 0;
    return { ...stage, ...startLoop() };
  }

  function levelsAt(distances: number[], options = {}) {
    const { box, loop, tick } = setUp();
    const seen = record(levelOfDetail(loop, box, options));
    return distances.map((distance) => {
      box.position.z = distance;
      tick();
      return seen.values.at(-1);
    });
  }

  it('measures from the nearest camera of a split screen', () => {
    const { scene, camera, box, loop, tick } = setUp();
    const other = new babylon.FreeCamera('other', new babylon.Vector3(0, 0, 200), scene);
    scene.activeCameras = [camera, other];
    const seen = record(levelOfDetail(loop, box, { distances: [10, 150] }));
    for (const z of [1, 100, 199]) {
      box.position.z = z;
      tick();
    }
    expect(seen.values).toEqual([0, 1, 0]);
  });

  it('emits in the first frame and on each change, and completes with the mesh', () => {
    const { box, camera } = createStage(babylon);
    camera.position.z = 0;
    marbles(
      `
      frames           f-f-f-f-f-f-f
      source distance  ---a-b-c-d-e-
      output level     0-----1---0|-
      `,
      ({ loop, source, output }) => {
        source('distance', { a: 10.5, b: 12, c: 9.5, d: 8, e: NaN }).subscribe(({ value }) => {
          if (value) box.position.z = value;
          else box.dispose();
        });
        output('level', levelOfDetail(loop, box));
      },
    );
  });

  it('starts on the lines at 10, 25, 50 and 100', () => {
    const first = [9.9, 10, 24.9, 25, 49.9, 50, 99.9, 100].flatMap((each) => levelsAt([each]));
    expect(first).toEqual([0, 1, 1, 2, 2, 3, 3, 4]);
  });

  it('changes only a tenth past a line, or as far as it is told', () => {
    expect(levelsAt([20, 27, 28, 23, 22, 500, 1])).toEqual([1, 1, 2, 2, 1, 4, 0]);
    expect(levelsAt([1, 5, 7, 3, 1], { distances: [4], hysteresis: 0.5 })).toEqual([0, 0, 1, 1, 0]);
  });

  it("sees this frame's moves of parents, with no render in between", () => {
    const { scene, camera, box, loop, tick } = setUp();
    const [rig, cart] = ['rig', 'cart'].map((name) => new babylon.TransformNode(name, scene));
    camera.parent = rig!;
    box.parent = cart!;
    const seen = record(levelOfDetail(loop, box));
    tick();
    cart!.position.z = 30;
    tick();
    rig!.position.z = -30;
    tick();
    expect(seen.values).toEqual([0, 2, 3]);
  });

  it('follows the centre of a mesh whose bounds are not kept in step', () => {
    const { box, loop, tick } = setUp();
    box.bakeTransformIntoVertices(babylon.Matrix.Translation(20, 0, 0));
    box.doNotSyncBoundingInfo = true;
    const seen = record(levelOfDetail(loop, box));
    tick();
    box.rotation.y = -Math.PI / 2;
    box.position.z = 40;
    tick();
    expect(seen.values).toEqual([1, 3]);
  });

  it('waits for an active camera, unless it is given one', () => {
    const { scene, camera, loop, tick } = setUp();
    const node = new babylon.TransformNode('node', scene);
    node.position.x = 30;
    scene.activeCamera = null;
    const [active, given] = [{}, { camera }].map((each) => record(levelOfDetail(loop, node, each)));
    tick();
    expect([active!.values, given!.values]).toEqual([[], [2]]);
    scene.activeCamera = camera;
    tick();
    expect(active!.values).toEqual([2]);
  });

  it('refuses bad arguments', () => {
    const { scene, box, loop } = setUp();
    expect(() => levelOfDetail(box as never, box)).toThrow('levelOfDetail: ');
    expect(() => levelOfDetail(loop, scene as never)).toThrow('mesh must be a Babylon mesh');
    expect(() => levelOfDetail(loop, box, { camera: box as never })).toThrow('camera must be');
    expect(() => levelOfDetail(loop, box, { distances: [5, 3] })).toThrow(
      'levelOfDetail: distances[1] must be a finite number above 5, got 3',
    );
  });
});

describe('showLevel', () => {
  itKeepsTheOperatorRules(() => showLevel([null]), { a: 0, b: 1, c: 2 }, { a: 0, b: 1, c: 2 });
});

describeWithBabylon('showLevel', (babylon) => {
  it('enables one mesh at a time, and leaves them as they were', () => {
    const { box } = createStage(babylon);
    const far = box.clone('far');
    far.setEnabled(false);
    const enabled = () => [box, far].filter((mesh) => mesh.isEnabled()).map((mesh) => mesh.name);
    const levels = new Subject<number>();
    const seen = record(levels.pipe(showLevel([box, far, far, null])));
    const shown = [1, 0, 3, 2, 9].map((level) => (levels.next(level), enabled()));
    expect(shown).toEqual([['far'], ['box'], [], ['far'], []]);
    seen.stop();
    expect(enabled()).toEqual(['box']);
  });

  it('refuses bad meshes and levels', () => {
    const { box } = createStage(babylon);
    expect(() => showLevel([])).toThrow('showLevel: meshes must be a non-empty array');
    expect(() => showLevel([box, undefined as never])).toThrow('meshes[1] must be a Babylon node');
    expect(() => showLevel([box, box.clone('far', box)])).toThrow('meshes[1] is under meshes[0]');
    expect(String(record(of(-1).pipe(showLevel([box]))).error)).toContain('got -1');
  });
});
