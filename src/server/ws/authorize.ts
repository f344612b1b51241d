import { defer, map, type Observable, throwError, timeout } from 'rxjs';
import { isPlainObject } from '../../internal/data';
import { describe, requireFunction, requirePositive } from '../../internal/validate';
import { NetError } from '../../net/transport';
import type { ConnectionRequest, EndpointOptions } from './endpoint-config';

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;
/** The longest delay that a timer takes. */
export const MAX_TIMER_MS = 2 ** 31 - 1;

/** What `authenticate` has said of a client that it lets in. */
export interface Admission {
  /** The user's id, or undefined for an anonymous client. */
  readonly user?: string | undefined;
  readonly profile?: unknown;
}

/** Emits once if a client may connect. Fails with the reason for a refusal. */
export type Authorize = (request: ConnectionRequest) => Observable<Admission>;

/** The options that say who may connect. A hook's result is checked as it comes. */
export interface AuthorizeOptions extends Pick<EndpointOptions, 'origin' | 'hookTimeout'> {
  authenticate?: (request: ConnectionRequest) => unknown;
}

/** Checks the `origin` and `authenticate` options, and combines them into one function. */
export function readAuthorizeOptions(
  call: string,
  options: AuthorizeOptions,
  takesProfiles: boolean,
): Authorize {
  const { origin: allows = isOwnOrigin, authenticate = () => true } = options;
  requireFunction(call, 'origin', allows);
  requireFunction(call, 'authenticate', authenticate);
  const hookTimeout = readHookTimeout(call, options);

  async function runHooks(request: ConnectionRequest): Promise<unknown> {
    const { origin } = request.headers;
    if (origin === undefined || (await allows(origin, request))) return authenticate(request);
    const text = `a page from ${describe(origin.slice(0, 200))} may not connect`;
    throw new NetError('denied', `${text}. The server's origin option says which may`);
  }

  function readAdmission(answer: unknown): Admission {
    if (!takesProfiles || !isUserAndProfile(answer)) return { user: readUser(answer, 'result') };
    // A `user` that is there but falsy is a failed look-up, as in `{ user: session?.id, profile }`.
    const user = 'user' in answer ? answer.user : answer.profile != null;
    return { user: readUser(user, 'user'), profile: answer.profile ?? undefined };
  }

  function readUser(answer: unknown, what: 'result' | 'user'): string | undefined {
    if (!answer) throw denied();
    if (answer === true) return undefined;
    if (typeof answer === 'string') return answer;
    if (typeof answer === 'number' || typeof answer === 'bigint') return String(answer);
    const orObject = takesProfiles && what === 'result' ? ', or else { user, profile }' : '';
    const text = `authenticate's ${what} must be a string, a number or a boolean${orObject}`;
    throw denied({ cause: new TypeError(`${call}: ${text}, got ${describe(answer)}`) });
  }

  const timeoutError = (): NetError =>
    new NetError('timeout', `the server could not check this connection in ${hookTimeout} ms`);
  return (request) =>
    defer(() => runHooks(request)).pipe(
      map(readAdmission),
      timeout({ first: hookTimeout, with: () => throwError(timeoutError) }),
    );
}

/** Checks the `hookTimeout` option, and gives it in milliseconds that a timer can take. */
export function readHookTimeout(
  call: string,
  { hookTimeout = 4000 }: Pick<EndpointOptions, 'hookTimeout'>,
): number {
  requirePositive(call, 'hookTimeout', hookTimeout);
  return Math.min(hookTimeout, MAX_TIMER_MS);
}

/** Any other object is denied, since it may be a library's way to say no: `{ user, expired }`. */
function isUserAndProfile(answer: unknown): answer is { user?: unknown; profile?: unknown } {
  const keys = isPlainObject(answer) ? Object.keys(answer) : [];
  return keys.length > 0 && keys.every((key) => key === 'user' || key === 'profile');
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
