import { filter, map, Subject } from 'rxjs';
import { button, createActions, withActions } from 'tickstream';
import { type CanvasSize, connectToPage, resizeEngine, runOnWorker } from 'tickstream/babylon';
import { NullEngine } from '@babylonjs/core/Engines/nullEngine.js';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { Link } from '../../../src/babylon/offscreen/link';
import type { WorkerMessage } from '../../../src/babylon/offscreen/protocol';
import { record, startLoop } from '../../support/loops';
import { collectUncaught } from '../../support/uncaught';

const size = { width: 40, height: 30, pixelRatio: 1 };

/** A worker's side, connected to a page's end of the link whose clock is `ahead` of ours. */
async function connect({ ahead = 0, slept = 0, early = [] as string[] } = {}) {
  const [scope, line] = [new MessageChannel(), new MessageChannel()];
  const link = new Link(line.port1);
  const claims: (readonly string[])[] = [];
  link.open<WorkerMessage>('test', (data) =>
    data.type === 'claims' ? claims.push(data.controls) : link.end(),
  );
  onTestFinished(() => {
    link.end();
    scope.port1.close();
  });
  for (const message of early) link.send(message);

  scope.port1.onmessage = () => {
    const clock = {
      timeOrigin: performance.timeOrigin - ahead - slept,
      now: performance.now() + ahead,
    };
    const start = { tickstream: 'start', port: line.port2, size, presence: 'present', ...clock };
    scope.port1.postMessage(start, [line.port2]);
  };
  const page = await connectToPage(scope.port2);

  /** Posts to the worker, and waits until that and all before it has arrived. */
  let pixelRatio = 1;
  const deliver = async (...events: { control: string; value: number; timeStamp?: number }[]) => {
    for (const event of events) link.post({ type: 'input', event });
    link.post({ type: 'size', size: { ...size, pixelRatio: ++pixelRatio } });
    await new Promise((done) =>
      page.size$.pipe(filter((s) => s.pixelRatio === pixelRatio)).subscribe(done),
    );
  };
  return { page, link, claims, deliver, scope: scope.port2 };
}

describe('the messages that wait for a subscriber', () => {
  /** Either side's end of the link, after `count` messages have come. */
  function flood(count: number) {
    const port = Object.assign(new EventTarget(), { start() {}, close() {} });
    const link = new Link<number>(port as unknown as MessagePort);
    link.open('runOnWorker', () => {});
    for (let message = 0; message < count; message++) {
      port.dispatchEvent(
        Object.assign(new Event('message'), { data: { type: 'message', message } }),
      );
    }
    return link;
  }

  it('may be 100,000', async () => {
    const seen = record(flood(100_000).message$);
    await Promise.resolve();
    expect([seen.values.length, seen.values.at(-1), seen.error]).toEqual([1e5, 99_999, undefined]);
  });

  it('are one error beyond that, which is reported and which message$ gives', async () => {
    const uncaught = collectUncaught();
    const link = flood(100_002);
    const { values, error } = record(link.message$);
    expect(String(error)).toMatch(/runOnWorker: more than 100000 messages are waiting/);
    expect([values, await uncaught(), link.resources.closed]).toEqual([[], [error], false]);
  });
});

describe('connectToPage', () => {
  it('keeps early messages, in order, for all who subscribe together', async () => {
    const { page, link, deliver } = await connect({ early: ['a', 'b'] });
    await deliver();
    const [first, second] = [record(page.message$), record(page.message$)];
    link.send('c');
    await deliver();
    expect(first.values).toEqual(['a', 'b', 'c']);
    expect(second.values).toEqual(['a', 'b', 'c']);
  });

  it('keeps them past the end of the link, and past a subscriber that leaves at once', async () => {
    const { page, deliver } = await connect({ early: ['a', 'b'] });
    await deliver();
    page.message$.subscribe().unsubscribe();
    await deliver();
    page.dispose();
    expect(record(page.message$)).toMatchObject({ values: ['a', 'b'], completed: true });
  });

  it("lands input in the tick of its stamp, on the worker's clock", async () => {
    const { page, deliver } = await connect({ ahead: 5000 });
    const { loop, clock, tick } = startLoop();
    const actions = createActions(loop, { fire: button(['Space']) }, { input: page.input$ });
    const presses = record(
      loop.tick$.pipe(
        withActions(actions),
        map(([, { fire }]) => fire.pressed),
      ),
    );
    tick();
    await deliver({ control: 'Space', value: 1, timeStamp: 5025 });
    clock.advance(30);
    expect(presses.values).toEqual([false, false, true, false]);
  });

  it("does not trust the origin of a page's clock that has slept", async () => {
    const before = performance.now();
    const { page, deliver } = await connect({ ahead: 5000, slept: 3_600_000 });
    const handshake = performance.now() - before;
    const events = record(page.input$);
    await deliver({ control: 'Space', value: 1, timeStamp: 5025 });
    expect(Math.abs(events.values[0]!.timeStamp! - 25)).toBeLessThanOrEqual(handshake);
  });

  it('tells a late subscriber what is held, but not what is over', async () => {
    const { page, deliver } = await connect();
    await deliver(...['KeyA', 'KeyB', 'MouseX'].map((control) => ({ control, value: 1 })), {
      control: 'KeyB',
      value: 0,
    });
    expect(record(page.input$).values).toEqual([{ control: 'KeyA', value: 1, alreadyDown: true }]);
  });

  it('tells the page what is bound, through a pipe, a rebinding and a disposal', async () => {
    const { page, claims } = await connect();
    const { loop } = startLoop();
    const input = page.input$.pipe(filter(() => true));
    createActions(loop, { map: button(['Tab']) }, { input, preventDefault: false });
    const actions = createActions(loop, { fire: button(['Space']) }, { input });
    actions.rebind('fire', button(['KeyF']));
    actions.dispose();
    await expect.poll(() => claims).toEqual([['Space'], ['KeyF'], []]);
  });

  it('ends both sides on disposal, after what was sent', async () => {
    const { page, link } = await connect();
    const ours = [
      record(page.input$),
      record(page.size$),
      record(page.presence$),
      record(page.message$),
    ];
    const theirs = record(link.message$);
    page.send('bye');
    page.dispose();
    page.send('too late');
    expect(ours.map((seen) => seen.completed)).toEqual([true, true, true, true]);
    await expect.poll(() => theirs).toMatchObject({ values: ['bye'], completed: true });
  });

  it('refuses misuse', async () => {
    const { page, scope } = await connect();
    expect(() => page.send(() => {})).toThrow('send: the message cannot go to another thread');
    await expect(connectToPage(scope)).rejects.toThrow('has connected before');
    await expect(connectToPage()).rejects.toThrow('connectToPage: this is not a worker');
    expect(() => runOnWorker('game.js' as never, {} as never)).toThrow(
      'runOnWorker: worker must be a Worker, got "game.js"',
    );
  });
});

describe('resizeEngine', () => {
  it('caps the ratio, skips an empty size, and waits for the frame of a running engine', () => {
    const engine = new NullEngine();
    const setSize = vi.spyOn(engine, 'setSize');
    const size$ = new Subject<CanvasSize>();
    const resizing = resizeEngine(engine, size$);
    size$.next({ ...size, pixelRatio: 3 });
    size$.next({ ...size, width: 0 });
    expect(setSize).toHaveBeenLastCalledWith(80, 60);

    engine.runRenderLoop(() => {});
    size$.next(size);
    expect(setSize).toHaveBeenLastCalledWith(80, 60);
    engine.beginFrame();
    expect(setSize).toHaveBeenLastCalledWith(40, 30);
    engine.dispose();
    expect(resizing.closed).toBe(true);
  });
});
