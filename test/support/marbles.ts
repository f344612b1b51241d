import { type OperatorFunction, Subject } from 'rxjs';
import { type RunHelpers, TestScheduler } from 'rxjs/testing';
import { expect, it } from 'vitest';

/** Runs a marble test. One character is one millisecond. */
export function marbles(test: (helpers: RunHelpers & { scheduler: TestScheduler }) => void) {
  const scheduler = new TestScheduler((actual, expected) => expect(actual).toEqual(expected));
  scheduler.run((helpers) => test({ ...helpers, scheduler }));
}

/**
 * The cases that every operator shares. `outputs` has what each of the three inputs gives; one that
 * gives nothing is left out. Choose them so that state kept from an earlier subscription would show.
 */
export function itKeepsTheOperatorRules<In, Out>(
  create: () => OperatorFunction<In, Out>,
  inputs: { a: In; b: In; c: In },
  outputs: { a: Out; b?: Out; c: Out },
) {
  const check = (source: string, subscription: string, ...runs: [string, string][]) =>
    marbles(({ cold, expectObservable, expectSubscriptions }) => {
      const input = cold(source, inputs);
      const result = input.pipe(create());
      for (const [subscriber, expected] of runs) {
        const diagram = 'b' in outputs ? expected : expected.replace('b', '-');
        expectObservable(result, subscriber).toBe(diagram, outputs as Record<string, Out>);
      }
      expectSubscriptions(input.subscriptions).toBe(subscription.split(','));
    });

  it('emits as its source does, and completes with it', () => {
    const source = '  -a-b-c-|';
    const subs = '    ^------!';
    const expected = '-a-b-c-|';
    check(source, subs, ['^', expected]);
  });

  it('completes when its source is empty', () => {
    const source = '  --|';
    const subs = '    ^-!';
    const expected = '--|';
    check(source, subs, ['^', expected]);
  });

  it('stays silent and subscribed when its source never emits', () => {
    const source = '  ---';
    const subs = '    ^--';
    const expected = '---';
    check(source, subs, ['^', expected]);
  });

  it("passes on its source's error", () => {
    const source = '  -a-b-#';
    const subs = '    ^----!';
    const expected = '-a-b-#';
    check(source, subs, ['^', expected]);
  });

  it('lets go of its source when unsubscribed early', () => {
    const source = '  -a-b-c-|';
    const subs = '    ^---!';
    const expected = '-a-b-';
    check(source, subs, [subs, expected]);
  });

  it('shares no state between subscriptions, overlapping or later', () => {
    const source = '    -a-b-c|';
    const firstSubs = ' ^-----!';
    const first = '     -a-b-c|';
    const secondSubs = '---^-----!';
    const second = '    ----a-b-c|';
    const thirdSubs = ' -----------^-----!';
    const third = '     ------------a-b-c|';
    const subs = [firstSubs, secondSubs, thirdSubs].join();
    check(source, subs, ['^', first], ['---^', second], ['-----------^', third]);
  });

  it('gives the same values when its subscriber feeds the source', () => {
    const source = new Subject<In>();
    const waiting = Object.values(inputs);
    const feed = () => {
      while (waiting.length) source.next(waiting.shift()!);
    };
    const seen: Out[] = [];
    source.pipe(create()).subscribe((value) => {
      seen.push(value);
      feed();
    });
    feed();
    expect(seen).toEqual(Object.values(outputs));
  });
}
