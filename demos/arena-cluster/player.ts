// A player with no screen, which walks in circles and says what it sees. But for `server`, it is
// an ordinary client of `predict`.
import { Client } from '@colyseus/sdk';
import { distinctUntilChanged, finalize, ignoreElements, map, merge } from 'rxjs';
import { createLoop, timerClock } from 'tickstream';
import { connectColyseus } from 'tickstream/colyseus';
import { predict } from 'tickstream/net';
import { arena } from '../arena/rules/arena';
import { walkInCircles } from './walk';

const client = new Client(process.argv.at(-1));
const server = connectColyseus(client, async () => {
  const room = await client.joinOrCreate('arena');
  console.log(`In room ${room.roomId}, at ${new URL(room.connection.url!).host}`);
  return room;
});

const loop = createLoop({ clock: timerClock(arena.hz), hz: arena.hz });
const match = predict(arena, { loop, server });

const company$ = match.snapshot$.pipe(
  map(({ state }) => state.players.filter(({ isBot }) => !isBot).map(({ seat }) => seat)),
  map((seats) => `Seats taken: ${seats.join(', ') || 'none'}`),
  distinctUntilChanged(),
);

merge(
  walkInCircles(loop).pipe(match.run, ignoreElements()),
  match.status$.pipe(map((status) => `Status: ${status}`)),
  match.seat$.pipe(
    map(({ seat }) => `Our seat: ${seat}`),
    distinctUntilChanged(),
  ),
  company$,
)
  .pipe(finalize(() => loop.dispose()))
  .subscribe({
    next: (line) => console.log(line),
    error: ({ message }: Error) => {
      console.error(message);
      process.exitCode = 1;
    },
  });

process.once('SIGINT', () => match.dispose());
loop.start();
