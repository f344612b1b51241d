import { expect, it } from 'vitest';
import { EventArchive } from '../../../src/net/events/event-archive';
import { readRecord } from '../../../src/net/events/event-record';

const inSeat = (seat: number) => ({ seat, since: 1, formerSeats: [] });

it('keeps the newest events whole and private, however often it has made room', () => {
  const archive = new EventArchive();
  const eventAt = (tick: number) => ({
    type: 'note',
    key: tick,
    text: 'x'.repeat(10_000 + tick),
    ...(tick % 3 ? { audience: tick % 3 === 1 ? [1] : [] } : {}),
  });
  for (let tick = 1; tick <= 1200; tick++) archive.add(tick, eventAt(tick));

  const first = archive.forgottenTick + 1;
  expect(first).toBeGreaterThan(800);
  expect(first).toBeLessThan(850);
  const ticks = Array.from({ length: 1201 - first }, (_, index) => first + index);
  const heardIn = (seat: number) => readRecord(archive.write(inSeat(seat), 0, 1200)).events;
  const dated = (tick: number) => [tick, eventAt(tick)];
  expect(heardIn(0)).toEqual(ticks.filter((tick) => tick % 3 === 0).map(dated));
  expect(heardIn(1)).toEqual(ticks.filter((tick) => tick % 3 !== 2).map(dated));
});
