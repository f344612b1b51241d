import { intercept } from '../../internal/util';
import { hashData } from '../../math/hash';
import type { ColyseusSdkLike, ColyseusSdkRoomLike, Purpose } from '../sdk';
import { isFull } from './refusals';

const METHODS = ['joinOrCreate', 'join', 'create', 'joinById'] as const;

type JoinMethod = (target: string, ...rest: unknown[]) => PromiseLike<ColyseusSdkRoomLike>;

/** The request that a `join` function makes of the matchmaker. */
export interface JoinRequest {
  /** Identifies the room name and options. The id is a hash, since options may hold a password. */
  readonly id: string;
  /** The id of the requested room, for a `joinById`. */
  readonly roomId: string | undefined;
  /** Whether any room of that name and those options will do. */
  readonly isSearch: boolean;
  /** Sends the request as it was made. */
  send(): PromiseLike<ColyseusSdkRoomLike>;
  /** Asks for one room instead, with the same options. If it is full, states the purpose too. */
  sendTo(roomId: string, purpose: Purpose): PromiseLike<ColyseusSdkRoomLike>;
}

/**
 * Calls `join`, and lets `answer` stand in for the first request that it makes of `client`. Only
 * this tells which room a page is after, and so whether a stored ticket is for that room. The
 * client is as it was when this returns, so a request that `join` makes after an `await` is not
 * seen.
 */
export function interceptJoin<Result>(
  client: ColyseusSdkLike,
  join: () => Result,
  answer: (request: JoinRequest) => PromiseLike<ColyseusSdkRoomLike>,
): Result {
  const methods = client as unknown as Record<(typeof METHODS)[number], JoinMethod>;
  // A frozen client cannot be intercepted, so its request is not seen either.
  const names = METHODS.filter((method) => Object.isExtensible(client) && method in client);
  const restorers = names.map((method) =>
    intercept(methods, method, (_, target, ...rest) => {
      restore();
      const sendTo = (roomId: string, purpose: Purpose): PromiseLike<ColyseusSdkRoomLike> =>
        methods.joinById(roomId, ...rest).then(undefined, (error: unknown) => {
          if (!isFull(error)) throw error;
          // Only now is an option added, so that the user's `onAuth` usually sees just its own.
          const [options, ...others] = rest;
          return methods.joinById(roomId, { ...(options as object), [purpose]: true }, ...others);
        });
      return answer({
        id: idOf([target, rest[0] ?? {}]),
        roomId: method === 'joinById' ? target : undefined,
        isSearch: method === 'joinOrCreate' || method === 'join',
        // The connector cannot see whether its match spectates. The room refuses one that does not.
        send: () =>
          method === 'joinById' ? sendTo(target, 'spectate') : methods[method](target, ...rest),
        sendTo,
      });
    }),
  );
  function restore(): void {
    for (const restoreMethod of restorers) restoreMethod();
  }

  try {
    return join();
  } finally {
    restore();
  }
}

/** Stands in for the id of a request that was not seen: the same code, at the same page address. */
export function idOfUnseen(join: () => unknown): string {
  return idOf([String(join), globalThis.location?.href]);
}

function idOf(value: unknown): string {
  return hashData(JSON.stringify(value)).toString(16);
}
