import { BoundingInfo, DirectionalLight, Matrix, MeshBuilder, Quaternion } from 'babylonjs';
import { type Mesh, ShadowGenerator, Vector3 } from 'babylonjs';
import { FrameGraphObjectRendererTask, FreeCamera } from 'babylonjs';
import { map, Subject } from 'rxjs';
import { batchStatic, drawCommands, drawOnce, occlusion } from 'tickstream/babylon';
import { levelOfDetail, type RenderCommand, showLevel } from 'tickstream/babylon';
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
  async wall({ rightHanded = false, mirrored = false, graph = false }) {
    const stage = createStage(rightHanded);
    if (graph) await stage.useFrameGraph();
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

  /** The context is lost with a query under way, or between two subscriptions. */
  async lostContext({ resubscribe = false }) {
    const stage = createStage();
    const [ball, wall] = [stage.ball(), stage.wall()];
    let culling = cull(stage, [ball]);
    await culling.look();
    while (!ball.isOcclusionQueryInProgress) await stage.frame();
    if (resubscribe) culling.subscription.unsubscribe();
    let rendersWhileLost = -stage.scene.getFrameId();
    await stage.loseContext(() => {
      stage.clock.advance(16);
      rendersWhileLost += stage.scene.getFrameId();
    });
    if (resubscribe) culling = cull(stage, [ball]);
    const covered = (await culling.look()).triangles;
    wall.position.x = 50;
    return { rendersWhileLost, covered, uncovered: await culling.look() };
  },

  /** A graph whose first task fills the depth buffer, and a crate that fills its own box. */
  async depthFirst() {
    const stage = createStage();
    const crate = MeshBuilder.CreateBox('crate', { size: 2 }, stage.scene);
    crate.material = stage.red;
    const graph = await stage.useFrameGraph();
    const first = graph.findMainObjectRenderer()!;
    const second = new FrameGraphObjectRendererTask('second', graph, stage.scene);
    const { targetTexture, depthTexture, objectList, camera } = first;
    Object.assign(second, { targetTexture, depthTexture, objectList, camera });
    first.isMainObjectRenderer = false;
    graph.tasks.splice(graph.tasks.indexOf(first) + 1, 0, second);
    await graph.buildAsync();
    const { look } = cull(stage, [crate]);
    const inView = (await look()).emitted;
    crate.position.x = 50;
    const outside = (await look()).emitted;
    crate.position.x = 0;
    return { inView, outside, trianglesAtOnce: (await stage.frame()).triangles };
  },

  /** Levels, copies and merged scenery in a graph with its own list, and after a lost context. */
  async graphList() {
    const stage = createStage();
    const [near, far] = [stage.ball(-3, 2), stage.ball(-3, 2)];
    far.material = stage.grey;
    const [marker, ...parts] = [stage.ball(3, 2), stage.ball(-3, -2), stage.ball(3, -2)];
    const graph = await stage.useFrameGraph();
    const meshes = [near, far, marker, ...parts];
    graph.findMainObjectRenderer()!.objectList = { meshes, particleSystems: [] };
    far.setEnabled(false);
    const expected = await stage.settle();

    for (const mesh of [near, marker]) mesh.setEnabled(false);
    levelOfDetail(stage.loop, near, { distances: [20] })
      .pipe(showLevel([near, far]))
      .subscribe();
    const copy = drawOnce(marker, Matrix.Translation(3, 2, 0));
    stage.loop.frame$
      .pipe(
        map(() => copy),
        drawCommands(stage.loop),
      )
      .subscribe();
    const merged = batchStatic(parts).meshes.length;
    const drawn = await stage.settle();
    await stage.loseContext();
    await graph.buildAsync(); // Babylon does not restore a graph by itself.
    const restored = await stage.settle();
    return {
      red: expected.red,
      merged,
      changed: [drawn, restored].map((each) => difference(expected, each)),
    };
  },

  async splitScreen() {
    const stage = createStage();
    const ball = stage.ball();
    stage.wall();
    const behind = new FreeCamera('behind', new Vector3(0, 0, 10), stage.scene);
    stage.scene.activeCameras = [stage.camera, behind];
    const { look } = cull(stage, [ball]);
    const facingAway = (await look()).emitted;
    behind.setTarget(Vector3.Zero());
    return { facingAway, facing: (await look()).emitted };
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
