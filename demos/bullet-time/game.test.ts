import { checkFrameRates, inputScript } from 'tickstream/testing';
import { expect, it } from 'vitest';
import { createGame } from './headless';

// The runner stands at the rim until it is shot, and then crosses the ring in bullet time.
const input = inputScript()
  .hold('KeyA', { from: 100, to: 1500 })
  .tap('Space', 3000)
  .hold('KeyD', { from: 3100, to: 5000 })
  .tap('KeyP', 4000)
  .tap('KeyP', 4300)
  .tap('KeyW', 6000);

it('plays the same at any frame rate', async () => {
  const { last } = await checkFrameRates(createGame, { input });
  expect(last.hits).toBeGreaterThan(0);
  expect(last.runner.position.x).toBeGreaterThan(1);
}, 120_000);
