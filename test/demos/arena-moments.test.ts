import { Subject } from 'rxjs';
import type { EventReport, TickStates } from 'tickstream/sim';
import { describe, expect, it } from 'vitest';
import { arena } from '../../demos/arena/rules/arena';
import type { ArenaEvent, State } from '../../demos/arena/rules/state';
import { momentsOf } from '../../demos/arena/view/moments';

const state = arena.create(0);
const at = { x: 0, y: 0, z: 0 };

function watch() {
  const event$ = new Subject<EventReport<ArenaEvent>>();
  const state$ = new Subject<TickStates<State>>();
  let shown: Record<string, number> = {};
  momentsOf({ event$, state$ }).subscribe(({ effects }) => {
    shown = Object.fromEntries(effects.map(({ event, progress }) => [event.key, progress]));
  });
  return {
    report: (status: EventReport['status'], key: string, marks: Partial<EventReport> = {}) =>
      event$.next({ ...marks, status, tick: 1, event: { type: 'spawn', key, seat: 0, at } }),
    shownAt: (tick: number) => {
      state$.next({ tick, previous: state, current: state });
      return shown;
    },
  };
}

describe("arena: the view's effects", () => {
  it('start when they are predicted, whatever their tick, and go when they are cancelled', () => {
    const { report, shownAt } = watch();
    report('predicted', 'a');
    report('predicted', 'b');
    expect(shownAt(100)).toEqual({ a: 0, b: 0 });
    report('confirmed', 'a');
    report('cancelled', 'b');
    expect(shownAt(115)).toEqual({ a: 0.5 });
    expect(shownAt(130)).toEqual({});
  });

  it('skip the old events of a reload or a seek', () => {
    const { report, shownAt } = watch();
    report('predicted', 'old', { late: true });
    report('confirmed', 'old', { late: true });
    report('predicted', 'fresh');
    expect(shownAt(100)).toEqual({ fresh: 0 });
  });

  it('go when a confirmed event is undone', () => {
    const { report, shownAt } = watch();
    report('predicted', 'a');
    report('confirmed', 'a');
    expect(shownAt(100)).toEqual({ a: 0 });
    report('cancelled', 'a', { wasConfirmed: true });
    expect(shownAt(101)).toEqual({});
  });

  it('run backwards in a rewind, and are forgotten before their start', () => {
    const { report, shownAt } = watch();
    report('predicted', 'a');
    expect([100, 200, 115, 99, 115].map(shownAt)).toEqual([{ a: 0 }, {}, { a: 0.5 }, {}, {}]);
  });
});
