import { takeUntil } from 'rxjs';
import { disposed } from 'tickstream/babylon';
import { describe, expect, it, vi } from 'vitest';
import { createStage, describeWithBabylon, marbles } from '../packages';

describeWithBabylon('disposed', (babylon) => {
  describe.each(['box', 'camera', 'scene', 'engine'] as const)('of a %s', (kind) => {
    it('emits on disposal, or at once after it', () => {
      const owner = createStage(babylon)[kind];
      marbles().run(({ hot, expectObservable }) => {
        hot('---x').subscribe(() => owner.dispose());
        expectObservable(disposed(owner), '^-----').toBe('---(x|)', { x: undefined });
        expectObservable(disposed(owner), '^-!---').toBe('------');
        expectObservable(disposed(owner), '-----^').toBe('-----(x|)', { x: undefined });
      });
    });

    it('ends a pipeline when the engine above it goes', () => {
      const stage = createStage(babylon);
      marbles().run(({ hot, expectObservable }) => {
        hot('               ----x  ').subscribe(() => stage.engine.dispose());
        const source = hot('-a-b-c-');
        expectObservable(source.pipe(takeUntil(disposed(stage[kind])))).toBe('-a-b|');
      });
    });

    it('leaves no observer once unsubscribed', () => {
      const owner = createStage(babylon)[kind];
      owner.onDisposeObservable.clear();
      disposed(owner).subscribe().unsubscribe();
      expect(owner.onDisposeObservable.hasObservers()).toBe(false);
    });
  });

  it('emits for a scene that is halfway through its disposal', () => {
    const { scene, box } = createStage(babylon);
    const next = vi.fn();
    box.onDisposeObservable.add(() => disposed(scene).subscribe(next));
    scene.dispose();
    expect(next).toHaveBeenCalledOnce();
  });

  it.each([undefined, 'ship', { isDisposed: false }])('refuses %s', (owner) => {
    expect(() => disposed(owner as never)).toThrow(
      /^disposed: owner must be a Babylon node, scene or engine, got ./,
    );
  });
});
