import { createNetwork } from 'tickstream/testing';
import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { createLiveRoute } from '../../../src/testing/network';
import { record } from '../../support/loops';

beforeEach(
  () => void vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval', 'performance'] }),
);
afterEach(() => void vi.useRealTimers());

/** Sends numbered messages both ways over a slow link, and flushes that link. */
function flushAfter(messages: number) {
  const network = createNetwork();
  const [inner, far] = network.route({ reliable: true }).pair();
  const live = createLiveRoute();
  live.route.set({ latency: 500, jitter: 400, loss: 0.2, bandwidth: 10 });
  const near = live.route.degrade(inner);
  const ends = [record(near.message$), record(far.message$)];
  const sent = Array.from({ length: messages }, (_, i) => Uint8Array.of(i >> 8, i));
  for (const bytes of sent) for (const end of [near, far]) end.send(bytes);
  network.run(1);
  live.flush();
  network.run(1);
  expect(vi.getTimerCount()).toBe(0);
  return { sent, ends };
}

it('delivers what it holds at once and in order', () => {
  const { sent, ends } = flushAfter(400);
  for (const { values, error } of ends) expect([values, error]).toEqual([sent, undefined]);
});

it('breaks a connection whose backlog would get a guest expelled as a flood', () => {
  const { ends } = flushAfter(2000);
  expect(ends.map(({ values }) => values.length)).toEqual([0, 0]);
  expect(ends[0]!.error).toEqual(new Error('the route was cut'));
});
