import { describe, expect, it } from 'vitest';
import { type Tally, useCappedProcess } from './capped';

/** `RUNS=10 npm test -- test/fuzz` tries ten times as many cases. */
const runs = Number(process.env.RUNS ?? 1);
const run = useCappedProcess();

/** A property whose cases all end alike has not reached what it is about. */
function expectBothOutcomes(tally: Tally, properties: number) {
  expect(Object.keys(tally)).toHaveLength(properties);
  for (const [name, outcomes] of Object.entries(tally)) {
    expect(Object.keys(outcomes), name).toHaveLength(2);
  }
}

describe('under a cap on memory and time', { timeout: runs * 60_000 }, () => {
  it('every decoder reads or refuses arbitrary, damaged and forged messages', async () => {
    expectBothOutcomes(await run('decoders', { runs }), 21);
  });

  it('sessions read or refuse damaged commands, profiles, results and saves', async () => {
    expectBothOutcomes(await run('sessions', { runs }), 4);
  });

  it("a room opens or refuses a damaged save, and a client a room's welcome", async () => {
    expectBothOutcomes(await run('rooms', { runs }), 2);
  });

  it('a room, a host and a meeting serve the others whatever one connection sends', async () => {
    expectBothOutcomes(await run('badGuests', { runs }), 4);
  });

  it('a client or a guest plays on, or ends with a NetError, whatever its host sends', async () => {
    expectBothOutcomes(await run('badHosts', { runs }), 4);
  });

  it("peers' commands, spectators and desync reports are read or refused", async () => {
    expectBothOutcomes(await run('peers', { runs }), 4);
  });

  it('commands and profiles are read or refused, as sent and in a replay', async () => {
    expectBothOutcomes(await run('packedData', { runs }), 3);
  });

  it("a room's spectators, sync data and saves with settings are read or refused", async () => {
    expectBothOutcomes(await run('viewers', { runs }), 4);
  });

  it('the Colyseus adapter reads a message as its room does, and any options of a join', async () => {
    expectBothOutcomes(await run('colyseus', { runs }), 3);
  });

  it('the lies that once did harm do none', async () => {
    const tally = await run('knownLies');
    const outcomes = Object.entries(tally).map(([lie, counts]) => [lie, Object.keys(counts)[0]]);
    const refused = (words: string) => expect.stringMatching(`^NetError: .*${words}`);
    expect(Object.fromEntries(outcomes)).toEqual({
      'a snapshot where ticks cannot be counted': refused('has a bad tick'),
      'a pace without end': 'went on',
      'a seat that the game lacks': refused('a welcome does not fit this game'),
      'a generator that is none': refused('a snapshot does not fit this game'),
      'a state without entities': refused('a snapshot does not fit this game'),
      'a state one level too deep': refused('nested more than 64 deep'),
      'a first update of serial 0': 'went on',
      'inputs wanted from long ago': 'went on',
      'a snapshot from long ago': refused('older than the inputs'),
      'a guest that is always ready, and never plays': 'held up 2 times',
    });
  });

  it.each([
    ['heapBomb', { megabytes: 32 }, 'heap out of memory'],
    ['bufferBomb', {}, 'MB of buffers'],
    ['timeBomb', { deadline: 100 }, 'took over 100 ms'],
    ['lateBomb', {}, 'SyntaxError'],
  ])('a planted %s fails', async (bomb, caps, words) => {
    await expect(run(bomb, caps)).rejects.toThrow(new RegExp(`^bomb, seed 1: .*${words}`, 's'));
  });
});
