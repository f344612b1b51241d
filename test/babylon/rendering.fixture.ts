import { BoundingInfo, DirectionalLight, Matrix, MeshBuilder, Quaternion } from 'babylonjs';
import { type Mesh, ShadowGenerator, Vector3 } from 'babylonjs';
import { Subject } from 'rxjs';
import { batchStatic, drawCommands, drawOnce, occlusion } from 'tickstream/babylon';
import type { RenderCommand } from 'tickstream/babylon';
import { createStage, difference } from './rendering-stage.fixture';

type Stage = ReturnType<typeof createStage>;

/** Culls `meshes`. `look` lets the queries settle, and tells what is drawn and what was emitted. */
function cull(stage: Stage, meshes: Mesh[]) {
  const emitted: boolean[] = [];
  const subscription = occlusion(meshes).subscribe((visible) => emitted.push(visible));
  async function look() {
    const { triangles, red } = await stage.settle();
    return { triangles, shown: red > 0, emitted: emitted.splice(0) };
  }
  return { subscription, look };
}

/** Twelve places, turned and stretched; every third is a mirror image. */
const places = Array.from({ length: 12 }, (_, i) =>
  Matrix.Compose(
    new Vector3(i % 3 ? 1.5 : -1.5, 0.6, 1),
    Quaternion.FromEulerAngles(i, 2 * i, 0),
    new Vector3(2 * (i % 4) - 3, 2 * (i >> 2) - 2, 0),
  ),
);

function scatter(stage: Stage) {
  return places.map((place) => {
    const ball = stage.ball();
    place.decomposeToTransformNode(ball);
    return ball;
  });
}

function castShadows(stage: Stage, casters: Mesh[]) {
  const backdrop = MeshBuilder.CreateBox('backdrop', { size: 12, depth: 0.1 }, stage.scene);
  backdrop.position.z = 2;
  backdrop.receiveShadows = true;
  const sun = new DirectionalLight('sun', new Vector3(1, 0, 1), stage.scene);
  sun.position.set(-10, 0, -10);
  Object.assign(sun, { shadowFrustumSize: 16, shadowMinZ: 1, shadowMaxZ: 30 });
  const shadows = new ShadowGenerator(128, sun);
  for (const caster of casters) shadows.addShadowCaster(caster);
}

const scenarios = {
  async wall({ rightHanded = false, mirrored = false }) {
    const stage = createStage(rightHanded);
    // Made before the wall, and so drawn before it unless the order is changed.
    const ball = stage.ball();
    ball.scaling.x = mirrored ? -1 : 1;
    const wall = stage.wall();
    wall.position.x = 50;
    const { subscription, look } = cull(stage, [ball]);
    const open = await look();
    wall.position.x = 0;
    const covered = await look();
    wall.position.x = 50;
    const uncovered = await look();
    wall.position.x = 0;
    await look();
    subscription.unsubscribe();
    return { open, covered, uncovered, ended: await look() };
  },

  async group() {
    const stage = createStage();
    const balls = [0, 1, 2, 3, 4].map((z) => stage.ball(0, 0, z));
    stage.wall();
    const before = await stage.settle();
    await cull(stage, balls).look();
    const frames = [];
    for (let i = 0; i < 8; i++) frames.push(await stage.frame());
    return {
      before: before.drawCalls,
      after: frames.reduce((sum, frame) => sum + frame.drawCalls, 0) / frames.length,
      triangles: frames.map((frame) => frame.triangles),
    };
  },

  async batch() {
    const stage = createStage();
    const batch = stage.ball();
    batch.doNotSyncBoundingInfo = true;
    stage.wall();
    let x = 0;
    stage.loop.frame$.subscribe(() => {
      const matrices = [0, 1, 2].flatMap((z) => [...Matrix.Translation(x, 0, z).m]);
      batch.thinInstanceSetBuffer('matrix', new Float32Array(matrices));
      batch.setBoundingInfo(new BoundingInfo(new Vector3(x - 1, -1, -1), new Vector3(x + 1, 1, 3)));
    });
    const { look } = cull(stage, [batch]);
    const covered = await look();
    x = 3.5;
    return { covered, uncovered: await look() };
  },

  async inside() {
    const stage = createStage();
    const room = stage.ball(0, 0, 2);
    room.scaling.setAll(3);
    stage.red.backFaceCulling = false;
    stage.red.emissiveColor.r = 1;
    stage.camera.minZ = 0.5;
    stage.wall();
    const { look } = cull(stage, [room]);
    const outside = await look();
    stage.camera.position.z = 2;
    const atOnce = (await stage.frame()).red > 0;
    const inside = await look();
    stage.camera.position.z = 0.3;
    return { outside, atOnce, inside, atTheEdge: await look() };
  },

  async shadow() {
    const stage = createStage();
    const ball = stage.ball(1.5, 0, 0);
    stage.wall();
    castShadows(stage, []);
    const unshaded = await stage.settle();
    stage.scene.getLightByName('sun')!.getShadowGenerator()!.getShadowMap()!.renderList!.push(ball);
    const before = await stage.settle();
    const { emitted } = await cull(stage, [ball]).look();
    const changed = difference(before, await stage.frame());
    return { emitted, shadow: difference(unshaded, before), changed };
  },

  async merge({ rightHanded = false }) {
    const stage = createStage(rightHanded);
    const parts = scatter(stage);
    for (const part of parts.slice(8)) part.material = stage.grey;
    castShadows(stage, parts);
    const before = await stage.settle();
    const batch = batchStatic(parts);
    const merged = await stage.settle();
    batch.dispose();
    const undone = await stage.settle();
    return {
      red: before.red,
      drawCalls: [before, merged, undone].map((frame) => frame.drawCalls),
      changed: [difference(before, merged), difference(before, undone)],
    };
  },

  async copies({ culled = false }) {
    const stage = createStage();
    const real = scatter(stage);
    const expected = await stage.settle();
    for (const mesh of real) mesh.dispose();

    const marker = stage.ball(0, 0, -30);
    marker.rotation.y = 1;
    if (culled) occlusion(marker).subscribe();
    const commands = new Subject<RenderCommand>();
    commands.pipe(drawCommands(stage.loop)).subscribe();
    const send = () => places.forEach((place) => commands.next(drawOnce(marker, place)));
    const sending = stage.loop.frame$.subscribe(send);
    const drawn = await stage.settle();
    sending.unsubscribe();
    const next = await stage.frame();
    send();
    const again = await stage.frame();
    return {
      drawCalls: [expected, drawn, next, again].map((frame) => frame.drawCalls),
      changed: [difference(expected, drawn), difference(expected, again)],
      red: [expected.red > 0, next.red > 0],
    };
  },
};

export type Scenarios = typeof scenarios;
Object.assign(window, { scenarios });
