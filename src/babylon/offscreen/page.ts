import { animationFrames, BehaviorSubject, type Observable, Subscription } from 'rxjs';
import {
  fail,
  requireKnownOptions,
  requireObject,
  requireObservable,
} from '../../internal/validate';
import { announcing, ClaimList, type ControlEvent, requireControls } from '../../input/controls';
import { pageDevices, type PageElement, pollGamepads } from '../../input/devices';
import { Link } from './link';
import {
  type CanvasSize,
  isMessageScope,
  listenUntilClosed,
  type MessageScopeLike,
  onHandshake,
  post,
  type Presence,
  type WorkerMessage,
} from './protocol';
import { watchPresence, watchSize } from './watch-canvas';

/** The part of a `Worker` that `runOnWorker` uses. */
export interface WorkerLike extends MessageScopeLike {
  terminate(): void;
}

export interface RunOnWorkerOptions {
  /**
   * The input to forward to the worker. By default the keyboard, the pointer on the canvas, and all
   * gamepads.
   */
  input?: Observable<ControlEvent>;
  /**
   * Controls that the browser should not act on. Controls that are bound to an action need not be
   * listed.
   */
  preventDefault?: readonly string[];
}

/** The page's handle on a game that runs on a worker. */
export interface WorkerLink<ToWorker = unknown, ToPage = unknown> {
  /**
   * The worker's messages. Up to 100,000 wait for the first subscriber, and one more is an error.
   * The stream also errors if the worker throws or cannot be loaded.
   */
  readonly message$: Observable<ToPage>;
  /** Posts a copy of `message`, which waits for a worker that is still loading. */
  readonly send: (message: ToWorker, transfer?: readonly object[]) => void;
  /** Terminates the worker, stops listening to the page, and completes `message$`. */
  readonly dispose: () => void;
}

const usedWorkers = /* @__PURE__ */ new WeakSet<WorkerLike>();

/**
 * Hands a canvas to a worker that calls `connectToPage`, and forwards input, size and focus to it.
 * The canvas keeps its place in the layout, and can never be drawn on from the page again.
 *
 * @example
 * const worker = new Worker(new URL('./game.ts', import.meta.url), { type: 'module' });
 * const game = runOnWorker<Settings, Score>(worker, canvas);
 * game.message$.subscribe({ next: showScore, error: showFailure });
 */
export function runOnWorker<ToWorker = unknown, ToPage = unknown>(
  worker: WorkerLike,
  canvas: PageElement,
  options: RunOnWorkerOptions = {},
): WorkerLink<ToWorker, ToPage> {
  if (!isMessageScope(worker) || typeof worker.terminate !== 'function') {
    fail('runOnWorker', 'worker', 'a Worker', worker);
  }
  if (usedWorkers.has(worker))
    throw new Error('runOnWorker: this worker has had a canvas; make a new one');
  const element = canvas as HTMLCanvasElement | undefined;
  const view = element?.ownerDocument?.defaultView;
  if (!view || !element.getContext) fail('runOnWorker', 'canvas', "a page's canvas", canvas);
  requireKnownOptions('runOnWorker', options, ['input', 'preventDefault']);
  const { input = pageDevices(pollGamepads(animationFrames()), element), preventDefault = [] } =
    options;
  requireObservable('runOnWorker', 'input', input);
  requireControls('runOnWorker', 'preventDefault', preventDefault);

  const offscreen = takeControl(element);
  usedWorkers.add(worker);
  const { port1, port2: port } = new MessageChannel();
  const link = new Link<ToPage>(port1);
  const { resources } = link;
  resources.add(() => worker.terminate());

  const failWith = (text: string, cause?: unknown): void =>
    link.end({ error: new Error(`runOnWorker: the worker ${text}`, { cause }) });
  listenUntilClosed<ErrorEvent>(resources, worker, 'error', (event) => {
    event.preventDefault(); // Or the browser would report it as well.
    if (!event.message)
      failWith("could not be loaded; check its URL, imports and { type: 'module' }");
    else failWith(`failed at ${event.filename}:${event.lineno}: ${event.message}`, event);
  });

  const claims = new ClaimList();
  const claimed$ = new BehaviorSubject(preventDefault);
  resources.add(claimed$.subscribe((names) => claims.set(names)));
  link.open<WorkerMessage>('runOnWorker', (data) => {
    if (data.type === 'claims') claimed$.next([...preventDefault, ...data.controls]);
    else if (data.type === 'error') failWith(`failed: ${data.text}`);
    else link.end();
  });

  const handshake = new Subscription();
  resources.add(handshake);
  let size: CanvasSize;
  let presence: Presence;
  // The 'start' message carries the latest size and presence, so earlier changes are not posted.
  resources.add(
    watchSize(element).subscribe((value) => {
      size = value;
      if (handshake.closed) link.post({ type: 'size', size });
    }),
  );
  resources.add(
    watchPresence(view).subscribe((value) => {
      presence = value;
      if (handshake.closed) link.post({ type: 'presence', presence });
    }),
  );
  onHandshake(handshake, worker, () => {
    handshake.unsubscribe();
    const clock = { timeOrigin: performance.timeOrigin, now: performance.now() };
    const start = { canvas: offscreen, port, size, presence, ...clock };
    post(worker, { tickstream: 'start', ...start }, [offscreen, port]);
  });
  post(worker, { tickstream: 'ping' });

  const forward = (event: ControlEvent): void => {
    requireObject('runOnWorker', 'an input event', event);
    claims.receive(event);
    link.post({ type: 'input', event });
  };
  announcing(claimed$, () =>
    resources.add(
      input.subscribe({ next: forward, error: (error: unknown) => link.end({ error }) }),
    ),
  );

  return { message$: link.message$, send: link.send, dispose: () => link.end() };
}

function takeControl(canvas: HTMLCanvasElement): OffscreenCanvas {
  if (typeof canvas.transferControlToOffscreen !== 'function') {
    throw new Error('runOnWorker: this browser has no OffscreenCanvas; run the game on the page');
  }
  try {
    return canvas.transferControlToOffscreen();
  } catch (cause) {
    throw new Error(
      'runOnWorker: the canvas has been drawn on or given to a worker before; use a new canvas',
      { cause },
    );
  }
}
