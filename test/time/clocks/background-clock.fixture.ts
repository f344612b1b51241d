// Two rollback peers on one page. Playwright keeps every page visible, so hiding is staged: the
// document says that it is hidden, and display frames are held back. The worker is real.
import { filter, firstValueFrom, map, of, tap } from 'rxjs';
import { backgroundClock, type Clock, createLoop, timerClock } from 'tickstream';
import { renderScene, type SceneLike } from 'tickstream/babylon';
import { fromMessagePort, type Peers, rollback } from 'tickstream/net';
import { brawl, idle } from '../../net/brawl';

let hidden = false;
const held: (() => void)[] = [];
const request = requestAnimationFrame;
Object.defineProperty(document, 'hidden', { get: () => hidden });
window.requestAnimationFrame = (callback) =>
  request((time) => (hidden ? held.push(() => request(callback)) : callback(time)));

function setHidden(value: boolean) {
  hidden = value;
  document.dispatchEvent(new Event('visibilitychange'));
  for (const resume of held.splice(0)) resume();
}

let rings = 0;
window.Worker = class extends Worker {
  constructor(url: string | URL, options?: WorkerOptions) {
    super(url, options);
    this.addEventListener('message', () => rings++);
  }
};

function startPeer(clock: Clock, peers: Peers) {
  const loop = createLoop({ clock });
  const match = rollback(brawl, { loop, peers, timeout: 10_000 });
  loop.tick$
    .pipe(
      map(() => idle),
      match.run,
    )
    .subscribe();
  loop.start();
  return { loop, match };
}

export default async function play() {
  const readings: number[] = [];
  const { port1, port2 } = new MessageChannel();
  const host = startPeer(timerClock(60), { guest$: of(fromMessagePort(port1)) });
  const guest = startPeer(backgroundClock().pipe(tap((reading) => readings.push(reading))), {
    host: of(fromMessagePort(port2)),
  });
  let renders = 0;
  const scene = {
    render: () => renders++,
    activeCamera: null,
    getEngine: () => ({ activeRenderLoops: [], beginFrame() {}, endFrame() {} }),
    isDisposed: false,
    onDisposeObservable: { add: () => null, remove: () => true, hasObservers: () => false },
  };
  renderScene(guest.loop, scene as unknown as SceneLike);

  let until = 0;
  /** Waits until the host has confirmed 30 more ticks, which takes the guest's inputs. */
  const stretch = async () => {
    renders = rings = 0;
    until += 30;
    const { state } = await firstValueFrom(
      host.match.confirmed$.pipe(filter(({ tick }) => tick >= until)),
    );
    const offOrigin = Math.abs(readings.at(-1)! - performance.now()) > 1000;
    return { drew: renders > 0, rang: rings > 0, left: state.fighters[1]!.left, offOrigin };
  };

  const shown = await stretch();
  setHidden(true);
  const onWorker = await stretch();
  setHidden(false);
  const shownAgain = await stretch();
  const policy = { httpEquiv: 'Content-Security-Policy', content: "worker-src 'none'" };
  document.head.append(Object.assign(document.createElement('meta'), policy));
  setHidden(true);
  const refused = await stretch();

  guest.loop.dispose();
  host.loop.dispose();
  const wentBack = readings.some((reading, i) => reading < readings[i - 1]!);
  return { shown, onWorker, shownAgain, refused, wentBack };
}
