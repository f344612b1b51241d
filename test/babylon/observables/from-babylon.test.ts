import { repeat, take, type Observable } from 'rxjs';
import { fromBabylon } from 'tickstream/babylon';
import { expect, it, vi } from 'vitest';
import { createStage, describeWithBabylon, marbles } from '../packages';

function record<T>(source: Observable<T>) {
  const seen: (T | '|')[] = [];
  source.subscribe({ next: (value) => seen.push(value), complete: () => seen.push('|') });
  return seen;
}

describeWithBabylon('fromBabylon', (babylon) => {
  it('emits while subscribed, and completes on clear', () => {
    const source = new babylon.Observable<string>();
    marbles().run(({ hot, expectObservable }) => {
      hot('                                   -a-b-c-d-|').subscribe({
        next: (value) => source.notifyObservers(value),
        complete: () => source.clear(),
      });
      const stream = fromBabylon(source);
      expectObservable(stream, '             ^---------').toBe('-a-b-c-d-|');
      expectObservable(stream, '             --^---!   ').toBe('---b-c    ');
      expectObservable(stream, '             --------^ ').toBe('---------|');
    });
  });

  it('touches the source only while subscribed', async () => {
    const source = new babylon.Observable<number>();
    const stream = fromBabylon(source);
    expect(source.hasObservers()).toBe(false);
    const [first, second] = [stream.subscribe(), stream.subscribe()];
    first.unsubscribe();
    expect(source.hasObservers()).toBe(true);
    second.unsubscribe();
    expect(source.hasObservers()).toBe(false);
    expect(Object.hasOwn(source, 'clear')).toBe(false);
    await expect.poll(() => source.observers).toEqual([]);
  });

  it('does not cost another observer its turn by leaving in mid-notification', () => {
    const source = new babylon.Observable<number>();
    const seen = record(fromBabylon(source).pipe(take(1)));
    const other: number[] = [];
    const observer = source.add((value) => other.push(value));
    source.notifyObservers(1);
    source.notifyObservers(2);
    expect([seen, other]).toEqual([
      [1, '|'],
      [1, 2],
    ]);
    source.remove(observer);
    expect(source.hasObservers()).toBe(false);
  });

  it('starts a subscription made in mid-notification with the next value', () => {
    const source = new babylon.Observable<number>();
    const seen = record(fromBabylon(source).pipe(take(1), repeat(3)));
    for (const value of [1, 2, 3, 4]) source.notifyObservers(value);
    expect(seen).toEqual([1, 2, 3, '|']);
  });

  it("gives each subscriber a notifyIfTriggered observable's last value, once", () => {
    const source = new babylon.Observable<number>(undefined, true);
    source.notifyObservers(1);
    const first = record(fromBabylon(source));
    source.notifyObservers(2);
    const second = record(fromBabylon(source));
    source.notifyObservers(3);
    expect([first, second]).toEqual([
      [1, 2, 3],
      [2, 3],
    ]);
  });

  it('works again after a clear', () => {
    const source = new babylon.Observable<number>();
    const seen = record(fromBabylon(source).pipe(repeat(2)));
    for (const value of [1, 2, 3]) {
      source.notifyObservers(value);
      source.clear();
    }
    expect(seen).toEqual([1, 2, '|']);
    expect(Object.hasOwn(source, 'clear')).toBe(false);
  });

  it("keeps someone else's wrapper of clear", () => {
    const source = new babylon.Observable<number>();
    const clear = vi.spyOn(source, 'clear');
    const seen = record(fromBabylon(source));
    source.clear();
    source.clear();
    expect(seen).toEqual(['|']);
    expect(clear).toHaveBeenCalledTimes(2);
  });

  it('completes when the owner is disposed', () => {
    const { engine, scene, box } = createStage(babylon);
    const streams = [
      record(fromBabylon(box.onBeforeRenderObservable)),
      record(fromBabylon(scene.onPointerObservable)),
      record(fromBabylon(engine.onResizeObservable)),
    ];
    box.dispose();
    expect(streams).toEqual([['|'], [], []]);
    scene.dispose();
    expect(streams).toEqual([['|'], ['|'], []]);
    engine.dispose();
    expect(streams).toEqual([['|'], ['|'], ['|']]);
  });

  it('completes when a subscriber clears the source', () => {
    const source = new babylon.Observable<number>();
    const seen = record(fromBabylon(source));
    fromBabylon(source).subscribe(() => source.clear());
    source.notifyObservers(1);
    expect(seen).toEqual([1, '|']);
    expect(source.hasObservers()).toBe(false);
  });

  it.each([undefined, null, 3, {}, new Set()])('refuses %s', (source) => {
    expect(() => fromBabylon(source as never)).toThrow(
      /^fromBabylon: source must be a Babylon observable, got ./,
    );
  });
});
