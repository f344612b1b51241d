import { readFileSync } from 'node:fs';
import { compileFunction } from 'node:vm';
import * as babylon from '@babylonjs/core';
import * as rxjs from 'rxjs';
import { createLoop, type Timeline } from 'tickstream';
import { engineClock, renderScene } from 'tickstream/babylon';
import { manualClock } from 'tickstream/testing';
import { describe, expect, it } from 'vitest';
import { createStage } from './babylon/packages';
import { describeInBrowser, evaluateInChromium } from './support/browser';
import { record, startLoop } from './support/loops';

const page = readFileSync(new URL('../docs/recipes.md', import.meta.url), 'utf8');
const code = [...page.matchAll(/^```js\r?\n(.*?)^```/gms)].map((match) => match[1]).join('');

/** The function of that name in the manual, with RxJS's exports in scope. */
function recipe(name: string) {
  return compileFunction(`${code}; return ${name};`, [], { contextExtensions: [{ ...rxjs }] })();
}

describe('a classic component', () => {
  it('initialises, updates and draws in order, can be disabled, and is destroyed once', () => {
    const { loop, tick } = startLoop();
    const world = loop.timeline('world');
    const log: string[] = [];
    const add = (name: string, updateOrder: number, drawOrder: number) => {
      const hooks = ['initialise', 'update', 'draw', 'destroy'].map((hook) => [
        hook,
        () => log.push(`${hook} ${name}`),
      ]);
      const self = { name, updateOrder, drawOrder, enabled: true, ...Object.fromEntries(hooks) };
      return { self, subscription: recipe('component')(world, self).subscribe() };
    };
    const run = () => (tick(), log.splice(0).join(', '));
    loop.frames({ name: 'render', phase: 'draw' }).subscribe(() => log.push('render'));

    const [a, b] = [add('a', 2, 1), add('b', 1, 2)];
    expect(run()).toBe('initialise a, initialise b, update b, update a, draw a, draw b, render');
    b.self.enabled = false;
    expect(run()).toBe('update a, draw a, render');
    b.self.enabled = true;
    expect(run()).toBe('update b, update a, draw a, draw b, render');
    a.subscription.unsubscribe();
    expect(run()).toBe('destroy a, update b, draw b, render');
    world.dispose();
    expect(run()).toBe('destroy b, render');
  });
});

describe('restarting a level', () => {
  it('starts from time 0, with nothing left of the last one', () => {
    const { loop, tick } = startLoop();
    const restart$ = new rxjs.Subject<void>();
    const build = (level: Timeline) =>
      rxjs.interval(20, level.scheduler).pipe(rxjs.map(() => level.time));
    const seen = record(recipe('playLevels')(loop, restart$, build));
    tick(5);
    restart$.next();
    tick(2);
    expect([seen.values, loop.children.length]).toEqual([[20, 40, 20], 1]);
    seen.stop();
    expect(loop.children).toEqual([]);
  });

  it("cancels the level's scripts when the game is disposed", () => {
    const { loop } = startLoop();
    const build = (level: Timeline) => rxjs.concat(level.tick$, rxjs.of('reward'));
    const seen = record(recipe('playLevels')(loop, rxjs.EMPTY, build));
    loop.dispose();
    expect([seen.values, seen.completed]).toEqual([[], true]);
  });
});

describe('loading assets', () => {
  it('is not seen as a stall', async () => {
    const clock = manualClock();
    const loop = createLoop({ clock, step: 10 });
    const dropped = record(loop.dropped$);
    const load = async () => (clock.advance(5000), 'ship');
    const used: string[] = [];
    await recipe('boot')(loop, load, (_: unknown, asset: string) => used.push(asset));
    clock.advance(10);
    expect([used, loop.time, dropped.values]).toEqual([['ship'], 10, []]);
  });

  it('disposes the loop when it fails', async () => {
    const loop = createLoop({ clock: manualClock() });
    await expect(
      recipe('boot')(
        loop,
        () => Promise.reject(new Error('404')),
        () => {},
      ),
    ).rejects.toThrow('404');
    expect(record(loop.disposed$).completed).toBe(true);
  });
});

describe('hot reload', () => {
  it('leaves nothing running', () => {
    const { engine, scene, frame } = createStage(babylon);
    const loop = createLoop({ clock: engineClock(engine) });
    const [render, frames] = [renderScene(loop, scene), record(loop.frame$)];
    const callbacks: (() => void)[] = [];
    recipe('disposeOnReload')(
      { dispose: (callback: () => void) => callbacks.push(callback) },
      loop,
      engine,
    );
    loop.start();
    frame();
    callbacks.forEach((callback) => callback());
    frame();
    expect([frames.values.length, render.closed, scene.isDisposed]).toEqual([1, true, true]);
  });
});

describeInBrowser('a HUD in React', () => {
  it('renders only when its part changes, follows a new value, and lets go', async () => {
    const fixture = new URL('react-hud.fixture.ts', import.meta.url);
    expect(await evaluateInChromium(fixture, code)).toEqual({
      firstLife: { shown: 97, renders: 3 },
      dead: { shown: 97, renders: 0 },
      secondLife: { shown: 49, renders: 1 },
      readsAfterUnmount: 0,
    });
  });
});
