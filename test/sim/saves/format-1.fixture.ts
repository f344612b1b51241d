import { map } from 'rxjs';
import { createLoop } from 'tickstream';
import { hashData } from 'tickstream/math';
import { simulate, verifyReplay } from 'tickstream/sim';
import { manualClock } from 'tickstream/testing';
import { frozenInput, frozenRules } from '../fixtures/frozen-rules';

/** Plays the frozen game up to a tick, from a save or from the start. */
export function playTo(lastTick: number, text?: string) {
  const clock = manualClock();
  const loop = createLoop({ clock, hz: frozenRules.hz });
  const match = simulate(frozenRules, { loop, seed: text ? 0 : 11, record: true });
  let tick = 0;
  let heard = {};
  match.state$.subscribe((states) => ([tick, heard] = [states.tick, states.current.heard]));
  for (const seat of [0, 1]) {
    const input$ = loop.ticks({ phase: 'input' }).pipe(map(() => frozenInput(tick + 1, seat)));
    input$.pipe(match.runAs(seat)).subscribe();
  }
  if (text) match.load(text);
  loop.start();
  for (let left = lastTick - tick; left > 0; left--) clock.advance(loop.step);
  const result = { heard, save: match.save(), verdict: verifyReplay(frozenRules, match.replay()) };
  loop.dispose();
  return result;
}

export default (text: string) => {
  const { heard, verdict } = playTo(250, text);
  return { systems: Object.keys(heard).length, heard: hashData(heard), ...verdict };
};
