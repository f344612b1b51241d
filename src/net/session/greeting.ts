import { isText, isWhole } from '../wire';
import type { Hello } from './handshake';
import { hashToken } from './token-hash';

/** A hello as a host reads it. The fields that any protocol may fill differently are checked. */
export interface Greeting extends Hello {
  readonly token: string | undefined;
  readonly tokenHash: string | undefined;
  readonly client: string | undefined;
  readonly cursor: number;
}

export function readGreeting(hello: Hello): Greeting {
  const token = isText(hello.token) ? hello.token : undefined;
  return {
    ...hello,
    token,
    tokenHash: token === undefined ? undefined : hashToken(token),
    client: isText(hello.client) ? hello.client : undefined,
    cursor: isWhole(hello.cursor) ? hello.cursor : 0,
  };
}
