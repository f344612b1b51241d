import { checkFrameRates, inputScript } from 'tickstream/testing';
import { expect, test } from 'vitest';
import { createGame } from './headless';

// The ball rolls through the first tower in slow motion, falls off, and is served again.
const input = inputScript().hold('KeyW', { from: 500, to: 7000 }).tap('Space', 1000);

test('the game plays the same at any frame rate', { timeout: 60_000 }, async () => {
  const { last } = await checkFrameRates(createGame, { input });
  expect(last.score).toEqual({ level: 1, left: 7 });
});
