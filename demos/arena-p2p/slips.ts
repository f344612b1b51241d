import type { Simulation } from 'tickstream/sim';
import type { ArenaEvent, Input, State } from '../arena/rules/state';

type Arena = Simulation<State, Input, ArenaEvent>;

/**
 * The same rules, with a bug on demand: `slip` spoils Pink's score in the next new tick, and tells
 * which that is. The bug belongs to the tick, since a rollback would wipe out one that struck once.
 * A repair starts from a later tick, and so is the end of it.
 */
export function withSlips(rules: Arena): { game: Arena; slip: () => number } {
  const slips = new Set<number>();
  let newest = 0;

  const step: Arena['step'] = (state, seats, context) => {
    const next = rules.step(state, seats, context);
    if (slips.has(context.tick)) next.players[1]!.score = -99;
    newest = Math.max(newest, context.tick);
    return next;
  };
  const slip = (): number => {
    slips.add(newest + 1);
    return newest + 1;
  };
  return { game: { ...rules, step }, slip };
}
