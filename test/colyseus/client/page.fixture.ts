import type * as Sdk from '@colyseus/sdk';
import { combineLatest, firstValueFrom, map, skip } from 'rxjs';
import { createLoop } from 'tickstream';
import { predict } from 'tickstream/net';
import { connectColyseus } from '../../../src/colyseus/client/connect-colyseus';
import { duel, idle } from '../../net/duel';

declare const Colyseus: typeof Sdk;

export interface Entry {
  method: 'joinOrCreate' | 'create' | 'joinById';
  target: string;
  options?: object;
  /** Whether the request comes after an `await`. */
  isLate?: boolean;
  ticket?: null;
  token?: null;
}

export interface Seen {
  roomId: string;
  seat: number;
  secret: string;
}

/** Starts a match for each entry, and says where each plays. */
export default function play(port: number, entries: Entry[]): Promise<Seen[]> {
  const client = new Colyseus.Client(`http://127.0.0.1:${port}`);
  const seen = entries.map(({ method, target, options, isLate, ticket, token }) => {
    const ask = () => client[method](target, options);
    const join = isLate ? () => Promise.resolve().then(ask) : ask;
    const server = connectColyseus(client, join, { ticket });
    const loop = createLoop({ hz: duel.hz });
    const match = predict(duel, { loop, server, token });
    loop.tick$
      .pipe(
        map(() => idle),
        match.run,
      )
      .subscribe();
    loop.start();
    const playing$ = combineLatest([server.ticket$, match.seat$, match.snapshot$.pipe(skip(2))]);
    return firstValueFrom(playing$).then(([ticket, { seat, token }]) => ({
      roomId: ticket.split(':')[0]!,
      seat,
      secret: token.split('.')[0]!,
    }));
  });
  return Promise.all(seen);
}
