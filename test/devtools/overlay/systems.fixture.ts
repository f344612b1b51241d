import { BehaviorSubject } from 'rxjs';
import { createLoop } from 'tickstream';
import { createOverlay } from 'tickstream/devtools';
import { merge, tap } from 'tickstream/rules';
import { defineSimulation, field, inputLayout, simulate } from 'tickstream/sim';

function think() {
  for (const end = performance.now() + 6; performance.now() < end;);
}

const chase = defineSimulation({
  id: 'chase',
  version: 1,
  hz: 60,
  seats: 1,
  input: inputLayout({ run: field.held() }),
  create: () => ({}),
  rules: (game) =>
    merge(
      game.ticks({ name: 'score', phase: 'post' }),
      game.ticks({ name: 'ai' }).pipe(tap(think)),
    ),
  seatRules: (game, seat) => game.input$(seat),
});

const loop = createLoop({ hz: 60 });
const match = simulate(chase, { loop });
new BehaviorSubject({ run: true }).pipe(match.run).subscribe();
loop.ticks({ name: 'ai' }).subscribe();
loop.frames({ name: 'camera', phase: 'late' }).subscribe();
createOverlay(loop);
loop.start();

const game = { loop, match };
Object.assign(window, { game });

export type Game = typeof game;
