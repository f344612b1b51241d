import { NetError } from '../net/net-error';

/** Colyseus's `ErrorCode`s. */
const NO_HANDLER = 520;
const NO_MATCH = 521;
const BAD_ROOM_ID = 522;
const UNHANDLED = 523;
const EXPIRED = 524;

/** Close codes: the WebSocket standard's, and then Colyseus's. */
const TOO_BIG = 1009;
const CONSENTED = 4000;
const SERVER_SHUTDOWN = 4001;

/** HTTP's "try again", and a socket that closed before it had joined. */
const PASSING = [408, 429, 500, 502, 503, 504, 1000, 1001, 1005, 1006, EXPIRED];
/** Colyseus gives its own troubles the code of a hook that throws. Only the words differ. */
const TROUBLE =
  /ipc_timeout|^remote room|^no processId|(not|no longer) available\.$|shutting down$/;

/** What a failure to join means. It is undefined if another try may succeed. */
export function refusalOf(call: string, cause: unknown): NetError | undefined {
  const { code, message } = read(cause);
  if (code === undefined || PASSING.includes(code)) return undefined;
  if (code === UNHANDLED && TROUBLE.test(message)) return undefined;
  return new NetError(faultOf(code, message), `${call}: Colyseus refused: ${message}`, { cause });
}

function faultOf(code: number, message: string): NetError['fault'] {
  if (code === NO_HANDLER) return 'game';
  if (code === NO_MATCH || /is (locked|already full\.)$/.test(message)) return 'full';
  return code === BAD_ROOM_ID ? 'closed' : 'denied';
}

/** What a failure to come back means. It is undefined if another try may succeed. */
export function lapseOf(cause: unknown): NetError | undefined {
  const { code } = read(cause);
  if (code !== BAD_ROOM_ID && code !== EXPIRED) return undefined;
  const why = code === EXPIRED ? 'no seat is kept for this player' : 'the room has gone';
  return new NetError('token', `${why}. Join afresh`);
}

/** What the closing of a connection means. It is undefined if the player should try to come back. */
export function farewellOf(code: number): NetError | undefined {
  if (code === SERVER_SHUTDOWN) return new NetError('closed', 'the server has closed');
  if (code === CONSENTED) return new NetError('closed', 'the server has sent this player away');
  if (code === TOO_BIG) return new NetError('limit', "a message was over Colyseus's maxPayload");
  return undefined;
}

function read(error: unknown): { code: number | undefined; message: string } {
  const { code, message } = Object(error) as { code?: unknown; message?: unknown };
  return { code: typeof code === 'number' ? code : undefined, message: String(message) };
}
