// The game that the frozen recording of a match's commands is of.
import { map, type Observable } from 'rxjs';
import type { Loop } from 'tickstream';
import { defineSimulation, field, inputLayout, simulate } from 'tickstream/sim';

const counter = defineSimulation({
  id: 'counter',
  version: 1,
  hz: 60,
  seats: 1,
  input: inputLayout({ unused: field.pressed() }),
  create: () => ({ count: 0 }),
  step: ({ count }) => ({ count: count + 1 }),
});

export function startCounter(loop: Loop) {
  const match = simulate(counter, { loop });
  const count$: Observable<number> = match.state$.pipe(map(({ current }) => current.count));
  return { match, count$ };
}
