import { firstValueFrom, fromEvent, take, toArray } from 'rxjs';
import { runOnWorker } from 'tickstream/babylon';

const newCanvas = () => document.createElement('canvas');
const echo = (name = '') =>
  new Worker(new URL('./offscreen-echo.fixture.ts', import.meta.url), { type: 'module', name });
const frames = new Int32Array(new SharedArrayBuffer(4));

const fixture = {
  /** The latest of all that the game has reported. */
  seen: {} as Record<string, unknown>,
  pad: { index: 0, buttons: [{ value: 0 }], axes: [] },
  keyAt: 0,
  prevented: [] as string[],
  dispose: () => {},

  play() {
    navigator.getGamepads = () => [fixture.pad as unknown as Gamepad];
    addEventListener('keydown', ({ code, defaultPrevented, timeStamp }) => {
      fixture.keyAt = performance.timeOrigin + timeStamp;
      if (defaultPrevented) fixture.prevented.push(code);
    });
    const game = runOnWorker<Int32Array, object>(
      new Worker(new URL('./offscreen-game.fixture.ts', import.meta.url), { type: 'module' }),
      document.querySelector('canvas')!,
    );
    game.send(frames);
    game.message$.subscribe((news) => Object.assign(fixture.seen, news));
    fixture.dispose = game.dispose;
  },

  /** Spins until the worker has drawn `count` frames, and tells how many it drew. */
  block(count: number) {
    const [from, giveUp] = [Atomics.load(frames, 0), performance.now() + 30_000];
    while (Atomics.load(frames, 0) < from + count && performance.now() < giveUp);
    return Atomics.load(frames, 0) - from;
  },

  async echo(later: 'page' | 'worker') {
    const worker = echo();
    if (later === 'page') await firstValueFrom(fromEvent(worker, 'message'));
    const link = runOnWorker(worker, newCanvas());
    for (const each of [1, 2, 3]) link.send(each);
    return firstValueFrom(link.message$.pipe(take(3), toArray())).finally(link.dispose);
  },

  /** The layout of canvases with these styles: before a worker has them, and after it has resized. */
  async layouts(styles: string[]) {
    const sheet = document.head.appendChild(document.createElement('style'));
    sheet.textContent = styles
      .map((style, i) => `#canvas${i} { all: revert-layer; ${style} }`)
      .join('');
    const box = document.body.appendChild(document.createElement('div'));
    box.style.width = '400px';
    const canvases = styles.map((_, i) => Object.assign(newCanvas(), { id: `canvas${i}` }));
    box.append(...canvases);
    const measure = () => canvases.map((each) => `${each.clientWidth}x${each.clientHeight}`);
    const before = measure();
    const links = canvases.map((canvas) => runOnWorker(echo('resizing'), canvas));
    const frame = () => new Promise(requestAnimationFrame);
    const settle = async () => {
      while (
        canvases.some((canvas) => canvas.width < 2 * canvas.clientWidth && canvas.width < 2000)
      )
        await frame();
      for (let i = 0; i < 10; i++) await frame();
      return measure();
    };
    const after = await settle();
    box.style.width = '200px';
    const narrowed = await settle();
    for (const link of links) link.dispose();
    return { before, after, narrowed };
  },

  failure(name: string) {
    const worker = name === 'missing' ? new Worker('./missing.js', { type: 'module' }) : echo(name);
    return firstValueFrom(runOnWorker(worker, newCanvas()).message$).catch(String);
  },

  refusals() {
    const [drawn, old] = [newCanvas(), newCanvas()];
    drawn.getContext('2d');
    Object.assign(old, { transferControlToOffscreen: undefined });
    const worker = echo();
    return [drawn, old, document.body, newCanvas(), newCanvas()].map((canvas) => {
      try {
        runOnWorker(worker, canvas);
        return 'accepted';
      } catch (error) {
        return String(error);
      }
    });
  },
};

declare global {
  var offscreen: typeof fixture;
}
globalThis.offscreen = fixture;
