// The messages between a page and its worker. The index of this folder has the overview.
import type { Subscription } from 'rxjs';
import type { ControlEvent } from '../../input/controls';

/** The canvas as the page lays it out. */
export interface CanvasSize {
  /** In CSS pixels. */
  readonly width: number;
  /** In CSS pixels. */
  readonly height: number;
  /** The page's `devicePixelRatio`. */
  readonly pixelRatio: number;
}

/**
 * Whether the player is there: 'blurred' once the window loses focus, and 'hidden' while its tab is
 * hidden.
 */
export type Presence = 'present' | 'blurred' | 'hidden';

/**
 * A worker, a worker's global scope or a port. The type is structural, so Node needs no DOM types.
 */
export interface MessageScopeLike {
  postMessage(message: unknown, transfer: never[]): void;
  addEventListener(type: string, listener: (event: unknown) => void): void;
  removeEventListener(type: string, listener: (event: unknown) => void): void;
}

export interface StartMessage {
  readonly tickstream: 'start';
  readonly canvas: unknown;
  readonly port: MessagePort;
  readonly size: CanvasSize;
  readonly presence: Presence;
  /** The page's `performance.timeOrigin`, and its `performance.now()` when it sent this message. */
  readonly timeOrigin: number;
  readonly now: number;
}

export type HandshakeMessage = { readonly tickstream: 'ping' | 'ready' } | StartMessage;

export type PageMessage =
  | { readonly type: 'message'; readonly message: unknown }
  | { readonly type: 'input'; readonly event: ControlEvent }
  | { readonly type: 'size'; readonly size: CanvasSize }
  | { readonly type: 'presence'; readonly presence: Presence };

export type WorkerMessage =
  | { readonly type: 'message'; readonly message: unknown }
  | { readonly type: 'claims'; readonly controls: readonly string[] }
  | { readonly type: 'error'; readonly text: string }
  | { readonly type: 'end' };

export function isMessageScope(value: Partial<MessageScopeLike> | undefined): boolean {
  return typeof value?.postMessage === 'function' && typeof value.addEventListener === 'function';
}

export function post(
  target: MessageScopeLike,
  data: HandshakeMessage | PageMessage | WorkerMessage,
  transfer: readonly object[] = [],
): void {
  target.postMessage(data, transfer as never[]);
}

/** Adds an event listener, and removes it when `owner` closes. */
export function listenUntilClosed<E>(
  owner: Subscription,
  target: MessageScopeLike,
  type: string,
  handle: (event: E) => void,
): void {
  const listener = handle as (event: unknown) => void;
  target.addEventListener(type, listener);
  owner.add(() => target.removeEventListener(type, listener));
}

/** Listens for handshake messages, and leaves the user's own messages alone. */
export function onHandshake(
  owner: Subscription,
  target: MessageScopeLike,
  handle: (handshake: HandshakeMessage) => void,
): void {
  listenUntilClosed<{ data?: HandshakeMessage }>(owner, target, 'message', ({ data }) => {
    if (data?.tickstream) handle(data);
  });
}
