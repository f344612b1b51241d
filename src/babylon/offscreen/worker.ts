import { type Observable, Subscription } from 'rxjs';
import { Emitter, ValueEmitter } from '../../internal/emitter';
import { dispatchAsCurrent } from '../../input/actions';
import { announcedClaims, type ControlEvent, isRelative } from '../../input/controls';
import { Link } from './link';
import {
  type CanvasSize,
  isMessageScope,
  listenUntilClosed,
  type MessageScopeLike,
  onHandshake,
  type PageMessage,
  post,
  type Presence,
  type StartMessage,
} from './protocol';

/** `OffscreenCanvas`, in a program that has the types of a page or a worker. */
type Canvas = typeof globalThis extends { OffscreenCanvas: { prototype: infer C } } ? C : unknown;

/** A worker's handle on the page that gave it a canvas. */
export interface PageLink<ToWorker = unknown, ToPage = unknown> {
  readonly canvas: Canvas;
  /**
   * The page's input, with timestamps on this worker's clock. Controls that are already held come
   * first, marked `alreadyDown`.
   */
  readonly input$: Observable<ControlEvent>;
  /** The canvas's size on the page: now, and at each change. */
  readonly size$: Observable<CanvasSize>;
  /** Whether the player is there: now, and at each change. */
  readonly presence$: Observable<Presence>;
  /** The page's messages. Up to 100,000 wait for the first subscriber, and one more is an error. */
  readonly message$: Observable<ToWorker>;
  /** Posts a copy of `message` to the page. */
  readonly send: (message: ToPage, transfer?: readonly object[]) => void;
  /** Completes the streams on both sides. The page then terminates this worker. */
  readonly dispose: () => void;
}

const connectedScopes = /* @__PURE__ */ new WeakSet<MessageScopeLike>();

/**
 * The worker's side of `runOnWorker`. Call it once, as early or as late as suits the worker.
 *
 * @param scope - Where the page's messages arrive; by default the worker's global scope.
 * @example
 * const page = await connectToPage<Settings, Score>();
 * const engine = new Engine(page.canvas);
 * resizeEngine(engine, page.size$);
 * const actions = createActions(loop, controls, { input: page.input$ });
 */
export async function connectToPage<ToWorker = unknown, ToPage = unknown>(
  scope: MessageScopeLike = globalThis as unknown as MessageScopeLike,
): Promise<PageLink<ToWorker, ToPage>> {
  if (!isMessageScope(scope) || 'document' in scope) {
    throw new Error('connectToPage: this is not a worker; a page calls runOnWorker');
  }
  if (connectedScopes.has(scope)) {
    throw new Error('connectToPage: this worker has connected before; share the first result');
  }
  connectedScopes.add(scope);

  const askedAt = performance.now();
  const start = await awaitStart(scope);
  const link = new Link<ToWorker>(start.port);
  const input = createRemoteInput(link, clockOffset(start, askedAt, performance.now()));
  const size = new ValueEmitter(start.size, link.lifetime);
  const presence = new ValueEmitter(start.presence, link.lifetime);

  link.open<PageMessage>('connectToPage', (data) => {
    if (data.type === 'input') input.receive(data.event);
    else if (data.type === 'size') size.emit(data.size);
    else if (data.type === 'presence') presence.emit(data.presence);
  });
  // The browser tells the page of an exception, but not of a rejection.
  listenUntilClosed<PromiseRejectionEvent>(link.resources, scope, 'unhandledrejection', (event) => {
    // A later listener may still handle the rejection.
    setTimeout(() => {
      if (!event.defaultPrevented) link.post({ type: 'error', text: String(event.reason) });
    });
  });

  return {
    canvas: start.canvas as Canvas,
    input$: input.input$,
    size$: size.asObservable(),
    presence$: presence.asObservable(),
    message$: link.message$,
    send: link.send,
    dispose: () => {
      link.post({ type: 'end' });
      link.end();
    },
  };
}

function awaitStart(scope: MessageScopeLike): Promise<StartMessage> {
  return new Promise((resolve) => {
    const waiting = new Subscription();
    onHandshake(waiting, scope, (handshake) => {
      if (handshake.tickstream !== 'start') return post(scope, { tickstream: 'ready' });
      waiting.unsubscribe();
      resolve(handshake);
    });
    post(scope, { tickstream: 'ready' });
  });
}

/**
 * Returns the offset from the page's clock to the worker's. The two time origins give it exactly,
 * unless the page's clock stopped while the device slept. The page read its clock between `askedAt`
 * and `answeredAt`, which bounds the error.
 */
function clockOffset(
  { timeOrigin, now }: StartMessage,
  askedAt: number,
  answeredAt: number,
): number {
  return Math.min(Math.max(timeOrigin - performance.timeOrigin, askedAt - now), answeredAt - now);
}

/** The page's input, as a worker sees it. */
interface RemoteInput {
  readonly input$: Observable<ControlEvent>;
  receive(event: ControlEvent): void;
}

/** @param clockOffsetMs - Added to a time on the page's clock to give the worker's time. */
function createRemoteInput(link: Link<unknown>, clockOffsetMs: number): RemoteInput {
  const events = new Emitter<ControlEvent>();
  /** The latest event of each control that is not at rest. */
  const held = new Map<string, ControlEvent>();
  /** For each subscriber, the controls whose default action the page must prevent. */
  const claims = new Map<object, readonly string[]>();
  const postClaims = (): void =>
    link.post({ type: 'claims', controls: [...claims.values()].flat() });

  const input$ = link.lifetime.stream<ControlEvent>((subscriber) => {
    subscriber.add(
      announcedClaims()?.subscribe((controls) => {
        claims.set(subscriber, controls);
        postClaims();
      }),
    );
    subscriber.add(() => {
      if (claims.delete(subscriber)) postClaims();
    });
    for (const event of held.values()) subscriber.next({ ...event, alreadyDown: true });
    events.add(subscriber);
  });

  const receive = (sent: ControlEvent): void => {
    const { control, value, timeStamp } = sent;
    const event =
      timeStamp === undefined ? sent : { ...sent, timeStamp: timeStamp + clockOffsetMs };
    if (value === 0 || isRelative(control)) held.delete(control);
    else held.set(control, event);
    dispatchAsCurrent(event, () => events.emit(event));
  };

  return { input$, receive };
}
