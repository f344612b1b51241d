import { type BabylonObservable, bindSound } from 'tickstream/babylon';
import { describe, expect, it } from 'vitest';
import { describeInBrowser, openScript } from '../../support/browser';
import { startLoop } from '../../support/loops';
import type { Kind, Rig } from './bind-sound.fixture';

/** Runs `scenario` in a fresh page, after the click that lets it make sound. */
async function run<T>(kind: Kind, scenario: (rig: Rig) => Promise<T>) {
  const { page, errors } = await openScript(new URL('bind-sound.fixture.ts', import.meta.url));
  await page.mouse.click(1, 1);
  const result = await page.evaluate<T>(`rig('${kind}').then(${String(scenario)})`);
  expect(errors).toEqual([]);
  return result;
}

describeInBrowser('bindSound in a browser', () => {
  describe.each(['StaticSound', 'Sound'] as const)('with a %s', (kind) => {
    it("plays at the timeline's rate times its own, until it is unbound", async () => {
      const heard = await run(kind, async ({ sound, loop, world, bind, listen, ...own }) => {
        const heard: number[][] = [];
        sound.play();
        world.scale = 0.5;
        for (const act of [
          () => bind(world),
          () => (loop.scale = 0.5),
          () => own.setOwnRate(3),
          () => (sound.stop(), sound.play()),
          () => (sound.pause(), sound.play()),
          () => bind(loop),
          () => bind(world).unsubscribe(),
          () => (bind(world), world.dispose()),
        ]) {
          act();
          heard.push([(await listen()).rate, own.ownRate()]);
        }
        return heard;
      });
      expect(heard.map(([rate]) => rate)).toEqual([0.5, 0.25, 0.75, 0.75, 0.75, 1.5, 3, 3]);
      expect(heard.map(([, own]) => own)).toEqual([1, 1, 3, 3, 3, 3, 3, 3]);
    });

    it('holds its place at rate 0, also across a pause of its own', async () => {
      const heard = await run(kind, async ({ sound, world, bind, listen, context }) => {
        bind(world);
        world.scale = 0;
        sound.play();
        const unstarted = await listen();
        world.scale = 0.5;
        await listen(0.6);
        world.pause();
        const held = await listen();
        const later = await listen(0.6);
        const reported = sound.currentTime;
        sound.pause();
        await listen();
        sound.play();
        const resumed = await listen();
        const since = context.currentTime;
        world.resume();
        const going = await listen();
        const passed = context.currentTime - since;
        return { unstarted, held, later, reported, resumed, going, passed };
      });
      const { held, going } = heard;
      // The audio thread may be a quantum (3 ms) late in seeing the rate. At rate 1 this is 0.2.
      expect(heard.unstarted.position).toBeLessThan(0.01);
      expect(heard.unstarted.rate).toBe(0);
      expect(held.position).toBeGreaterThan(0.25);
      expect(heard.later).toEqual({ position: held.position, rate: 0 });
      // Counted in wall time, both would be more than a second further on.
      expect(Math.abs(heard.reported - held.position)).toBeLessThan(0.25);
      expect(Math.abs(heard.resumed.position - held.position)).toBeLessThan(0.25);
      expect(heard.resumed.rate).toBe(0);
      expect(going.rate).toBe(0.5);
      expect(going.position).toBeGreaterThan(heard.resumed.position);
      expect(going.position).toBeLessThan(heard.resumed.position + heard.passed / 2 + 0.05);
    });

    it("waits to start and to stop in the timeline's seconds", async () => {
      const heard = await run(kind, async ({ sound, world, bind, listen, context, ...own }) => {
        bind(world);
        own.playIn(0.3);
        world.pause();
        const held = await listen(0.5);
        const reported = sound.currentTime;
        world.scale = 0.5;
        world.resume();
        const since = context.currentTime;
        const { position } = await listen(1);
        const waited = (context.currentTime - since) * 0.5 - position;

        own.stopIn(0.3);
        world.pause();
        await listen(0.8);
        world.scale = 0.01;
        world.resume();
        const going = await listen();
        world.scale = 4;
        return { held, reported, waited, going, stopped: await listen(0.3) };
      });
      expect(heard.held).toEqual({ position: 0, rate: 0 });
      expect(Math.abs(heard.reported + 0.3)).toBeLessThan(0.05);
      expect(Math.abs(heard.waited - 0.3)).toBeLessThan(0.1);
      expect(heard.going.rate).toBe(0.01);
      expect(heard.stopped).toEqual({ position: 0, rate: 0 });
    });

    it("fades in the timeline's seconds, but takes a plain volume at once", async () => {
      const heard = await run(
        kind,
        async ({ sound, world, bind, listen, context, fade, ...own }) => {
          const binding = bind(world);
          sound.play();
          await listen(0.3);
          // The sound now holds one sample, so what is heard tells the volume.
          own.setOwnRate(0);
          const full = (await listen()).position;
          const volume = async (seconds?: number) => (await listen(seconds)).position / full;

          world.scale = 0.25;
          const since = context.currentTime;
          fade(0, 0.5);
          await listen(0.6);
          world.pause();
          const expected = 1 - ((context.currentTime - since) * 0.25) / 0.5;
          const held = [await volume(), await volume(0.5)];
          fade(0.9, 0);
          const plain = await volume();
          fade(0.2, 0.2);
          const waiting = await volume(0.4);
          binding.unsubscribe();
          return { expected, held, plain, waiting, unbound: await volume(0.4) };
        },
      );
      expect(heard.held[0]).toBeCloseTo(Math.max(0, heard.expected), 1);
      expect(heard.held[1]).toBe(heard.held[0]);
      expect(heard.plain).toBeCloseTo(0.9, 3);
      expect(heard.waiting).toBeCloseTo(0.9, 3);
      expect(heard.unbound).toBeCloseTo(0.2, 3);
    });

    it('hands a fade and a delayed stop to the next binding', async () => {
      const heard = await run(kind, async ({ sound, world, bind, listen, fade, ...own }) => {
        bind(world);
        sound.play();
        await listen(0.3);
        own.setOwnRate(0);
        const full = (await listen()).position;
        world.pause();
        fade(0.5, 0.2);
        own.stopIn(1.5);
        bind(world.timeline('next'));
        const held = (await listen(1.8)).position / full;
        world.resume();
        const faded = (await listen(0.4)).position / full;
        return { held, faded, stopped: (await listen(1.5)).position };
      });
      expect(heard.held).toBeCloseTo(1, 2);
      expect(heard.faded).toBeCloseTo(0.5, 2);
      expect(heard.stopped).toBe(0);
    });

    it('does not resume what the user paused or stopped', async () => {
      const heard = await run(kind, async ({ sound, world, bind, listen, until }) => {
        const heard = [];
        let ends = 0;
        const ended: BabylonObservable<unknown> = sound.onEndedObservable;
        ended.add(() => ends++);
        bind(world);
        for (const halt of ['pause', 'stop'] as const) {
          sound.play();
          await listen();
          world.pause();
          await listen();
          sound[halt]();
          if (halt === 'stop') await until(() => ends === 1);
          world.resume();
          heard.push((await listen()).position);
        }
        return heard;
      });
      expect(heard).toEqual([0, 0]);
    });

    it.each(['sound', 'owner'])('ends when its %s is disposed', async (what) => {
      const closed = await run(
        kind,
        what === 'sound'
          ? async ({ sound, world, bind }) => {
              const binding = bind(world);
              world.scale = 0.5;
              sound.play();
              sound.dispose();
              return binding.closed;
            }
          : async ({ sound, owner, world, bind }) => {
              const binding = bind(world);
              world.scale = 0.5;
              sound.play();
              owner.dispose();
              return binding.closed;
            },
      );
      expect(closed).toBe(true);
    });
  });

  it('slows every voice, follows a seek, and leaves nothing on the sound', async () => {
    const seen = await run('StaticSound', async ({ sound, world, bind, listen }) => {
      if (!('playbackRate' in sound)) throw new Error('not a StaticSound');
      const shape = () => [
        Object.getOwnPropertyNames(sound),
        sound.onDisposeObservable.hasObservers(),
      ];
      sound.play();
      const before = shape();
      const binding = bind(world);
      world.scale = 0.25;
      sound.currentTime = 10;
      const sought = await listen();
      sound.play();
      const both = await listen();
      binding.unsubscribe();
      return { sought, both, unbound: await listen(), before, after: shape() };
    });
    expect(seen.sought.position).toBeGreaterThan(10);
    expect([seen.sought.rate, seen.both.rate, seen.unbound.rate]).toEqual([0.25, 0.5, 2]);
    expect(seen.after).toEqual(seen.before);
  });
});

it('bindSound rejects bad arguments', () => {
  const { loop } = startLoop();
  expect(() => bindSound({} as never, {} as never)).toThrow('bindSound: time must be');
  for (const bad of [undefined, null, 'boom.mp3', { playbackRate: 1 }]) {
    expect(() => bindSound(loop, bad as never)).toThrow(
      'bindSound: sound must be a Babylon StaticSound, or a Sound that does not stream, got',
    );
  }
});
