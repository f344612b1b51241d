import { NetError } from '../../net/transport';

/** Colyseus's `ErrorCode`s. */
const NO_HANDLER = 520;
const NO_MATCH = 521;
const BAD_ROOM_ID = 522;
const UNHANDLED = 523;
const EXPIRED = 524;
const AUTH_FAILED = 525;
const APPLICATION_ERROR = 526;

/** Close codes: the WebSocket standard's, and then Colyseus's. */
const TOO_BIG = 1009;
const CONSENTED = 4000;
const SERVER_SHUTDOWN = 4001;

/**
 * The messages that only Colyseus gives with these codes. Cloudflare's error pages use the same
 * codes.
 */
const COLYSEUS_MESSAGES: Readonly<Record<number, RegExp>> = {
  [NO_HANDLER]: /^(provided room name|invalid method) /,
  [NO_MATCH]: /^no rooms found/,
  [BAD_ROOM_ID]: /^room "/,
};
/** Colyseus gives its internal errors the code of a hook that throws. Only the messages differ. */
const INTERNAL_ERRORS =
  /ipc_timeout|^remote room|^no processId|(not|no longer) available\.$|shutting down$/;
/**
 * The SDK keeps nothing of a proxy's error page but its status and the phrase for that. These are
 * the phrases that come with a code which a hook's refusal may have too. HTTP/2 has no phrases.
 */
const STATUS_PHRASE =
  /^(|unknown|<none>|status code \d+|(error )?\d+(: .*)?|not found|origin is unreachable|ssl handshake failed|invalid ssl certificate)$/i;

/** Turns a failure to join into a refusal. Returns undefined if another attempt may succeed. */
export function refusalOf(call: string, cause: unknown): NetError | undefined {
  const { code, message } = read(cause);
  if (code === undefined || isRetryable(code, message)) return undefined;
  return new NetError(faultOf(code, message), `${call}: Colyseus refused: ${message}`, { cause });
}

function isRetryable(code: number, message: string): boolean {
  if (code in COLYSEUS_MESSAGES) return !COLYSEUS_MESSAGES[code]!.test(message);
  if (code === UNHANDLED && INTERNAL_ERRORS.test(message)) return true;
  if (code === UNHANDLED || code === AUTH_FAILED || code === APPLICATION_ERROR || code === 404) {
    return STATUS_PHRASE.test(message);
  }
  const isServerError = code >= 500 && code < 600;
  const isSocketClosed = code >= 1000 && code <= 1015;
  return isServerError || isSocketClosed || code === 408 || code === 429;
}

function faultOf(code: number, message: string): NetError['fault'] {
  if (code === NO_HANDLER) return 'game';
  if (code === NO_MATCH || /is (locked|already full\.)$/.test(message)) return 'full';
  return code === BAD_ROOM_ID ? 'closed' : 'denied';
}

/** Whether a room has refused a reservation, which it may grant to a client who states a purpose. */
export function isFull(cause: unknown): boolean {
  return read(cause).message.endsWith('is already full.');
}

/** Whether a failure to come back means that the place, or its room, has gone for good. */
export function isExpired(cause: unknown): boolean {
  const { code, message } = read(cause);
  if (code === BAD_ROOM_ID) return message.endsWith('has been disposed.');
  return code === EXPIRED && message.startsWith('reconnection token');
}

/**
 * Turns a close code into a final error. Returns undefined if the player should try to reconnect.
 */
export function closeErrorOf(code: number): NetError | undefined {
  if (code === SERVER_SHUTDOWN) return new NetError('closed', 'the server has closed');
  if (code === CONSENTED) return new NetError('closed', 'the server has sent this player away');
  if (code === TOO_BIG) return new NetError('limit', "a message was over Colyseus's maxPayload");
  return undefined;
}

function read(error: unknown): { code: number | undefined; message: string } {
  const { code, message } = Object(error) as { code?: unknown; message?: unknown };
  return { code: typeof code === 'number' ? code : undefined, message: String(message) };
}
