import { expect, it } from 'vitest';
import { RateLimiter } from '../../../src/internal/util/rate-limiter';

it("allows a burst of five seconds' worth, however long it has been idle", () => {
  const limiter = new RateLimiter(10);
  expect([limiter.spend(50, 60_000), limiter.spend(1, 60_000)]).toEqual([true, false]);
});

it('drains at its rate, and not when the clock steps back', () => {
  const limiter = new RateLimiter(10);
  limiter.spend(50, 1000);
  const results = [limiter.spend(10, 2000), limiter.spend(0, 0), limiter.spend(1, 0)];
  expect(results).toEqual([true, true, false]);
});

it('allows anything at an infinite rate', () => {
  const limiter = new RateLimiter(Infinity);
  expect([0, 0, 1].map((now) => limiter.spend(1e12, now))).toEqual([true, true, true]);
});
