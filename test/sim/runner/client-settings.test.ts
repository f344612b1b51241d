import { defineSimulation, field, inputLayout } from 'tickstream/sim';
import { expect, it } from 'vitest';
import { requireSimulation } from '../../../src/sim/definition';
import { SimulationRunner, WITHHELD_SETTINGS } from '../../../src/sim/runner';

it('starts a client without settings from a frozen game, and leaves out create', () => {
  const cards = defineSimulation({
    id: 'cards',
    version: 1,
    hz: 60,
    seats: 2,
    input: inputLayout({ play: field.pressed() }),
    create: (_, deck: number[]) => ({ top: deck[0] }),
    step: (state) => state,
    view: (state) => state,
  });
  const game = requireSimulation('test', Object.freeze(cards));
  expect(new SimulationRunner('test', game, 0, false, WITHHELD_SETTINGS).state).toBeNull();
});
