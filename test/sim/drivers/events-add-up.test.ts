import fc from 'fast-check';
import { type Context, defineSimulation, type EventReport, playReplay } from 'tickstream/sim';
import { simulate } from 'tickstream/sim';
import { describe, expect, it } from 'vitest';
import { record, startLoop } from '../../support/loops';
import { input } from '../games';
import { recordInputs } from '../replay/replay-rig';

/** Its state lists every event so far. No two runs of a tick need emit the same ones. */
const createGame = (count: (tick: number) => number) =>
  defineSimulation({
    id: 'goals',
    version: 1,
    hz: 100,
    seats: 1,
    input,
    create: (): string[] => [],
    step(goals, _, { tick, emit }: Context<{ type: 'goal'; key: string }>) {
      for (let i = count(tick); i > 0; i--) {
        goals.push(`${tick}/${i}`);
        emit({ type: 'goal', key: goals.at(-1)! });
      }
      return goals;
    },
  });

/** What a listener makes of the reports. Each cancellation must undo the newest event that stands. */
function addUp(reports: readonly EventReport[]) {
  const standing: unknown[] = [];
  for (const { status, event, wasConfirmed } of reports) {
    if (status === 'confirmed') standing.push(event.key);
    if (status === 'cancelled' && (!wasConfirmed || standing.pop() !== event.key)) return event;
  }
  return standing;
}

const spell = ({ status, event, ...rest }: EventReport) =>
  [status, event.key, ...Object.keys(rest).filter((key) => key !== 'tick')].join(' ');
/** Ticks to play, where to jump, and whether the jump is asked for in a tick. */
const moves = fc.array(fc.tuple(fc.nat(15), fc.nat(130), fc.boolean()), { maxLength: 12 });

describe('the events of simulate', () => {
  it('add up to the present state through any rewinds', () => {
    const property = fc.property(moves, fc.constantFrom(0, 1, 7, 120), (jumps, historyTicks) => {
      const { loop, tick } = startLoop();
      let steps = 0;
      const match = simulate(
        createGame(() => ++steps % 3),
        { loop, historyTicks },
      );
      const [states, reports] = [record(match.state$), record(match.event$)];
      for (const [ticks, back, isInTick] of jumps) {
        const asker = match.state$.subscribe(() => isInTick && match.rewind(back % 4));
        tick(ticks + 1);
        asker.unsubscribe();
        match.rewind(back % 20);
        expect(addUp(reports.values)).toEqual(states.values.at(-1)!.current);
      }
    });
    fc.assert(property, { seed: 1, numRuns: 40 });
  });
});

describe('the events of playReplay', () => {
  const game = createGame((tick) => tick % 3);
  const replay = recordInputs(
    game,
    Array.from({ length: 120 }, () => [undefined]),
  );
  const start = () => {
    const { loop, tick } = startLoop();
    const playback = playReplay(game, replay, { loop });
    return { tick, playback, states: record(playback.state$), reports: record(playback.event$) };
  };

  it('are late after a seek ahead, and cancelled newest first after a seek back', () => {
    const { tick, playback, reports } = start();
    playback.seek(2);
    playback.seek(0);
    tick();
    expect(reports.values.map(spell)).toEqual([
      ...['1/1', '2/2', '2/1'].flatMap((key) => [`predicted ${key} late`, `confirmed ${key} late`]),
      ...['2/1', '2/2', '1/1'].map((key) => `cancelled ${key} wasConfirmed`),
      'predicted 1/1',
      'confirmed 1/1',
    ]);
  });

  it('add up to the present state through any seeks, also over keyframes', () => {
    const property = fc.property(moves, (jumps) => {
      const { tick, playback, states, reports } = start();
      for (const [ticks, target, isInTick] of jumps) {
        const asker = playback.state$.subscribe(({ tick }) => {
          if (isInTick && tick !== target >> 1) playback.seek(target >> 1);
        });
        tick(ticks);
        asker.unsubscribe();
        playback.seek(target);
        expect(addUp(reports.values)).toEqual(states.values.at(-1)!.current);
      }
    });
    fc.assert(property, { seed: 1, numRuns: 40 });
  });
});
