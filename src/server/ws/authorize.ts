import { defer, map, type Observable, throwError, timeout } from 'rxjs';
import { describe, requireFunction, requirePositive } from '../../internal/validate';
import { NetError } from '../../net/transport';
import type { ConnectionRequest, EndpointOptions } from './endpoint-config';

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;
/** The longest delay that a timer takes. */
export const MAX_TIMER_MS = 2 ** 31 - 1;

/**
 * Emits the user's id, or undefined for an anonymous client. Fails with the reason for a refusal.
 */
export type Authorize = (request: ConnectionRequest) => Observable<string | undefined>;

/** Checks the `origin` and `authenticate` options, and combines them into one function. */
export function readAuthorizeOptions(call: string, options: EndpointOptions): Authorize {
  const { origin: allows = isOwnOrigin, authenticate = () => true, hookTimeout = 4000 } = options;
  requireFunction(call, 'origin', allows);
  requireFunction(call, 'authenticate', authenticate);
  requirePositive(call, 'hookTimeout', hookTimeout);

  async function runHooks(request: ConnectionRequest): Promise<unknown> {
    const { origin } = request.headers;
    if (origin === undefined || (await allows(origin, request))) return authenticate(request);
    const text = `a page from ${describe(origin.slice(0, 200))} may not connect`;
    throw new NetError('denied', `${text}. The server's origin option says which may`);
  }

  function readUser(answer: unknown): string | undefined {
    if (!answer) throw denied();
    if (answer === true) return undefined;
    if (typeof answer === 'string') return answer;
    if (typeof answer === 'number' || typeof answer === 'bigint') return String(answer);
    const text = `authenticate's result must be a string, a number or a boolean`;
    throw denied({ cause: new TypeError(`${call}: ${text}, got ${describe(answer)}`) });
  }

  const timeoutError = (): NetError =>
    new NetError('timeout', `the server could not check this connection in ${hookTimeout} ms`);
  return (request) =>
    defer(() => runHooks(request)).pipe(
      map(readUser),
      timeout({ first: Math.min(hookTimeout, MAX_TIMER_MS), with: () => throwError(timeoutError) }),
    );
}

/**
 * Turns a hook's error into a refusal. An unexpected error is no verdict on the client, so it gets
 * the fault that clients retry.
 */
export function toRefusal(cause: unknown): NetError {
  if (cause instanceof NetError) return cause;
  return new NetError('timeout', 'the server could not check this connection', { cause });
}

function denied(options?: ErrorOptions): NetError {
  return new NetError('denied', 'the server does not let this user in', options);
}

/**
 * Whether a page is from the host that it connects to, on any port. All names for loopback count as
 * one host.
 */
function isOwnOrigin(origin: string, { url }: ConnectionRequest): boolean {
  if (!URL.canParse(origin)) return false;
  const [theirs, ours] = [new URL(origin).hostname, new URL(url).hostname];
  return theirs === ours || (LOOPBACK.test(theirs) && LOOPBACK.test(ours));
}
