import { NEVER, of, Subject, throwError } from 'rxjs';
import { hold } from 'tickstream';
import { describe, expect, it } from 'vitest';
import { record } from '../support/loops';
import { marbles } from '../support/marbles';
import { collectUncaught } from '../support/uncaught';

describe('hold', () => {
  it('runs its source once, and gives each reader the current value first', () => {
    marbles(({ cold, expectObservable, expectSubscriptions }) => {
      const source = cold('--a---b---c-|');
      const subs = '       ^-----------!';
      const early = '      x-a---b---c-|';
      const lateSubs = '   ----^';
      const late = '       ----a-b---c-|';
      const afterSubs = '  --------------^';
      const after = '      --------------(c|)';
      const held = hold(source, 'x');
      expectObservable(held).toBe(early);
      expectObservable(held, lateSubs).toBe(late);
      expectObservable(held, afterSubs).toBe(after);
      expectSubscriptions(source.subscriptions).toBe(subs);
    });
  });

  it.each([
    ['is empty', '   ---|', 'x--|'],
    ['never emits', '----', 'x---'],
    ['fails', '      -a-#', 'xa-#'],
  ])('follows a source that %s', (_, source, expected) => {
    marbles(({ cold, expectObservable }) =>
      expectObservable(hold(cold(source), 'x')).toBe(expected),
    );
  });

  it('keeps running between readers', () => {
    marbles(({ cold, expectObservable }) => {
      const source = cold('--a---b---c-');
      const firstSubs = '  ^---!';
      const first = '      x-a';
      const secondSubs = ' --------^';
      const second = '     --------b-c-';
      const held = hold(source, 'x');
      expectObservable(held, firstSubs).toBe(first);
      expectObservable(held, secondSubs).toBe(second);
    });
  });

  it('stops its source and completes its readers on dispose, and keeps the value', () => {
    marbles(({ cold, expectObservable, expectSubscriptions, scheduler, flush }) => {
      const source = cold('--a---b-');
      const subs = '       ^---!';
      const expected = '   x-a-|';
      const held = hold(source, 'x');
      scheduler.schedule(() => held.dispose(), 4);
      scheduler.schedule(() => held.dispose(), 5);
      expectObservable(held).toBe(expected);
      expectSubscriptions(source.subscriptions).toBe(subs);
      flush();
      expect(held.value).toBe('a');
    });
  });

  it('subscribes at once, without a reader', () => {
    expect(hold(of(1, 2), 0).value).toBe(2);
    expect(hold(NEVER, 0).value).toBe(0);
  });

  it('shows all readers re-entrant values in order, and the end after them', () => {
    const source = new Subject<number>();
    const held = hold(source, 0);
    held.subscribe((value) => {
      if (value !== 1) return;
      source.next(2);
      source.complete();
    });
    const seen: unknown[] = [];
    held.subscribe({
      next: (value) => seen.push([value, held.value]),
      complete: () => seen.push('end'),
    });
    source.next(1);
    expect(seen).toEqual([[0, 0], [1, 1], [2, 2], 'end']);
  });

  it('does not re-enter a reader that feeds the source on its first value', () => {
    const source = new Subject<number>();
    const seen: number[] = [];
    hold(source, 0).subscribe((value) => {
      if (value < 2) source.next(value + 1);
      seen.push(value);
    });
    expect(seen).toEqual([0, 1, 2]);
  });

  it('gives a reader that joins in mid-delivery that value once', () => {
    const source = new Subject<number>();
    const held = hold(source, 0);
    const seen: number[] = [];
    held.subscribe((value) => value === 1 && held.subscribe((inner) => seen.push(inner)));
    source.next(1);
    source.next(2);
    expect(seen).toEqual([1, 2]);
  });

  it('finishes a delivery in which it is disposed', () => {
    const source = new Subject<number>();
    const held = hold(source, 0);
    held.subscribe((value) => value && held.dispose());
    const reader = record(held);
    source.next(1);
    expect(reader).toMatchObject({ values: [0, 1], completed: true });
    expect(source.observed).toBe(false);
  });

  it('reports an error that no reader is there for, and gives it to later ones', async () => {
    const uncaught = collectUncaught();
    const held = hold(
      throwError(() => 'unheard'),
      0,
    );
    expect(record(held).error).toBe('unheard');
    expect(await uncaught()).toEqual(['unheard']);
  });

  it('does not report an error that a reader handles', async () => {
    const uncaught = collectUncaught();
    const source = new Subject<number>();
    const reader = record(hold(source, 0));
    source.error('heard');
    expect(reader.error).toBe('heard');
    expect(await uncaught()).toEqual([]);
  });

  it('throws at the call when the source is not an Observable', () => {
    expect(() => hold([1] as never, 0)).toThrow('hold: source must be an Observable, got an array');
  });
});
