import type { Mesh } from '@babylonjs/core';
import { batchStatic } from 'tickstream/babylon';
import { expect, it, vi } from 'vitest';
import { createStage, describeWithBabylon } from '../packages';

describeWithBabylon('batchStatic', (babylon) => {
  function setUp(count: number) {
    const stage = createStage(babylon);
    stage.box.dispose();
    const material = new babylon.StandardMaterial('stone', stage.scene);
    const parts = Array.from({ length: count }, (_, i) => {
      const part = babylon.MeshBuilder.CreateBox(`${i}`, {}, stage.scene);
      part.position.x = 2 * i;
      part.material = material;
      return part;
    });
    return { ...stage, material, parts };
  }
  function slide() {
    const animation = new babylon.Animation('slide', 'position.y', 60, 0);
    animation.setKeys([0, 60].map((frame) => ({ frame, value: frame })));
    return animation;
  }
  const animate = (node: object) =>
    new babylon.AnimationGroup('clip').addTargetedAnimation(slide(), node);
  const giveBody = (mesh: Mesh, type: number) =>
    Object.assign(mesh, { physicsBody: { getMotionType: () => type, dispose() {} } });
  const sizes = (meshes: readonly Mesh[]) => meshes.map((mesh) => mesh.getTotalVertices() / 24);
  const names = (meshes: readonly { name: string }[]) => meshes.map((mesh) => mesh.name).join();

  it('merges and freezes what shares a material, and hides the parts', () => {
    const { material, parts } = setUp(6);
    parts[3]!.material = parts[4]!.material = material.clone('wood');
    parts[5]!.material = null;
    const { meshes, skipped } = batchStatic([...parts, parts[0]!]);
    expect([sizes(meshes), names(skipped)]).toEqual([[3, 2], '5']);
    expect(names(meshes.map((mesh) => mesh.material!))).toBe('stone,wood');
    expect(meshes.map((mesh) => mesh.isWorldMatrixFrozen)).toEqual([true, true]);
    expect(meshes[0]!.getBoundingInfo().boundingBox.maximumWorld.x).toBe(4.5);
    expect(names(parts.filter((part) => part.isVisible))).toBe('5');
  });

  it('is undone by disposal, once', () => {
    const { scene, parts } = setUp(2);
    const light = new babylon.PointLight('light', babylon.Vector3.Zero(), scene);
    light.excludedMeshes.push(...parts);
    const state = () => ({
      meshes: names(scene.meshes.filter((mesh) => mesh.isVisible)),
      unlit: names(light.excludedMeshes),
      counts: [scene.meshes.length, scene.geometries.length, scene.materials.length],
      positions: [...parts[1]!.getVerticesData('position')!],
    });
    const before = state();
    const batch = batchStatic(parts);
    expect(light.excludedMeshes.includes(batch.meshes[0]!)).toBe(true);
    batch.dispose();
    expect(state()).toEqual(before);
    parts[0]!.isVisible = false;
    batch.dispose();
    expect(parts[0]!.isVisible).toBe(false);
  });

  it.each<[string, (mesh: Mesh) => unknown]>([
    ['is disabled', (mesh) => mesh.setEnabled(false)],
    ['is disposed', (mesh) => mesh.dispose()],
    ['is see-through', (mesh) => (mesh.visibility = 0.5)],
    ['is a billboard', (mesh) => (mesh.billboardMode = 7)],
    ['is flattened', (mesh) => (mesh.scaling.y = 0)],
    ['has instances', (mesh) => mesh.createInstance('instance')],
    ['has levels', (mesh) => mesh.addLODLevel(10, null)],
    ['has other attributes', (mesh) => mesh.removeVerticesData('uv')],
    ['is in an animation group', (mesh) => animate(mesh)],
    ['has an animated parent', (mesh) => animate((mesh.parent = new babylon.TransformNode('arm')))],
    ['is being animated', (mesh) => mesh.getScene().beginDirectAnimation(mesh, [slide()], 0, 60)],
    ['has a dynamic body', (mesh) => giveBody(mesh, babylon.PhysicsMotionType.DYNAMIC)],
    ['is on another layer', (mesh) => (mesh.layerMask = 2)],
    ['alone receives shadows', (mesh) => (mesh.receiveShadows = true)],
  ])('leaves a mesh that %s', (_, change) => {
    const { parts } = setUp(3);
    change(parts[1]!);
    const { meshes, skipped } = batchStatic(parts);
    expect([sizes(meshes), names(skipped)]).toEqual([[2], '1']);
  });

  it('merges meshes with static bodies', () => {
    const { parts } = setUp(2);
    for (const part of parts) giveBody(part, babylon.PhysicsMotionType.STATIC);
    expect(sizes(batchStatic(parts).meshes)).toEqual([2]);
  });

  it('keeps to 16-bit indices where the engine has no others', () => {
    const { engine, scene } = setUp(0);
    engine.getCaps().uintIndices = false;
    const tiles = ['a', 'b', 'c', 'd'].map((name) =>
      babylon.MeshBuilder.CreateGround(name, { subdivisions: 149 }, scene),
    );
    const vertices = batchStatic(tiles).meshes.map((mesh) => mesh.getTotalVertices());
    expect(vertices).toEqual([45_000, 45_000]);
  });

  it('changes nothing when a merge fails', () => {
    const { scene, parts } = setUp(4);
    parts[2]!.material = parts[3]!.material = null;
    vi.spyOn(parts[3]!, 'getIndices').mockImplementation(() => {
      throw new Error('lost');
    });
    expect(() => batchStatic(parts)).toThrow('batchStatic: Babylon could not merge the meshes');
    expect(names(scene.meshes.filter((mesh) => mesh.isVisible))).toBe('0,1,2,3');
  });

  it('takes an empty list, and refuses what is not a list of meshes', () => {
    const { camera, parts } = setUp(1);
    expect(batchStatic([])).toMatchObject({ meshes: [], skipped: [] });
    expect(() => batchStatic(parts[0] as never)).toThrow('batchStatic: meshes must be an array');
    expect(() => batchStatic([...parts, camera as never])).toThrow('meshes[1] must be a Babylon');
  });
});
