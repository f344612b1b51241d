import { map, type Observable, Subject } from 'rxjs';
import type { Loop } from 'tickstream';
import { recorded, traced } from 'tickstream/devtools';
import { defineSimulation, field, inputLayout, SaveError, simulate } from 'tickstream/sim';
import { checkFrameRates, playRecording } from 'tickstream/testing';
import { describe, expect, it } from 'vitest';
import { createSlotStepper } from '../../../src/devtools/order';
import { startRecording } from '../../recording/rig';
import { record } from '../../support/loops';
import { collectUncaught } from '../../support/uncaught';

const counter = defineSimulation({
  id: 'counter',
  version: 1,
  hz: 60,
  seats: 1,
  input: inputLayout({ unused: field.held() }),
  create: () => ({ count: 0 }),
  step: ({ count }) => ({ count: count + 1 }),
});

function startCounter(loop: Loop) {
  const match = simulate(counter, { loop });
  const count$ = match.state$.pipe(
    map(({ current }) => current.count),
    traced(loop, 'count'),
  );
  return { match, count$ };
}

const createGame = (loop: Loop): Observable<number> => startCounter(loop).count$;

/** A save in which the count is 5. */
function makeSave(): string {
  const rig = startRecording();
  const { match, count$ } = startCounter(rig.loop);
  count$.subscribe();
  rig.loop.advance(5);
  return match.save();
}

describe("a loop's recording of a local match", () => {
  it('keeps the loads and rewinds that the page makes, and no refused load', async () => {
    const uncaught = collectUncaught();
    const rig = startRecording();
    const { match, count$ } = startCounter(rig.loop);
    const { values } = record(count$);
    rig.start();
    rig.frames(2);
    match.load(makeSave());
    rig.frames(3);
    expect(() => match.load('{}')).toThrow(SaveError);
    match.rewind(2);
    rig.frames(1);
    expect(values).toEqual([1, 2, 5, 6, 7, 8, 6, 7]);
    expect(playRecording(rig.recorder.save(), createGame)).toEqual(values);

    const page = startRecording({ play: rig.recorder.save() });
    const played = record(createGame(page.loop));
    page.start();
    page.frames(12);
    expect(played.values.slice(0, values.length)).toEqual(values);
    expect(playRecording(page.recorder.save(), createGame)).toEqual(played.values);
    expect(await uncaught()).toEqual([]);
  });

  it('lets a tick that is stepped slot by slot end before a load', () => {
    const rig = startRecording();
    const { match, count$ } = startCounter(rig.loop);
    const { values } = record(count$);
    rig.loop.ticks({ phase: 'input' }).subscribe();
    rig.start();
    rig.frames(2);
    rig.loop.pause('overlay 1');
    const stepper = createSlotStepper(rig.loop);
    stepper.step();
    match.load(makeSave());
    rig.loop.resume('overlay 1');
    rig.frames(1);
    expect(values).toEqual([1, 2, 3, 5, 6]);
    expect(playRecording(rig.recorder.save(), createGame)).toEqual(values);
  });

  it('gives a load to the frame-rate check', () => {
    const rig = startRecording();
    const { match, count$ } = startCounter(rig.loop);
    count$.subscribe();
    rig.start();
    rig.frames(20);
    match.load(makeSave());
    rig.frames(10);
    const inTicks = (loop: Loop): Observable<number> => {
      let latest = 0;
      createGame(loop).subscribe((count) => (latest = count));
      return loop.ticks({ phase: 'post' }).pipe(map(() => latest));
    };
    expect(checkFrameRates(inTicks, { input: rig.recorder.save() }).last).toBe(15);
  });

  it('does not repeat the calls that the game makes itself', () => {
    const save = makeSave();
    const click$ = new Subject<string>();
    const game = (loop: Loop): Observable<number> => {
      const { match, count$ } = startCounter(loop);
      match.load$
        .pipe(
          map(({ tick }) => tick),
          traced(loop, 'loads'),
        )
        .subscribe(() => match.rewind());
      match.load(save);
      click$.pipe(recorded(loop, 'click')).subscribe((text) => match.load(text));
      loop.tick$.subscribe(({ index }) => index === 2 && match.rewind());
      return count$;
    };
    const rig = startRecording();
    const { values } = record(game(rig.loop));
    rig.start();
    rig.frames(4);
    click$.next(save);
    rig.frames(1);
    expect(values).toEqual([6, 7, 6, 7, 5, 5, 6]);
    expect(playRecording(rig.recorder.save(), game)).toEqual(values);
  });
});
