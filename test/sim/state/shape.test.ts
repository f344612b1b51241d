import { expect, it } from 'vitest';
import { Shapes } from '../../../src/sim/state/shape';
import { isCollected } from '../../support/loops';

it('lets go of the old shapes of a big object that is keyed by ids', async () => {
  const shapes = new Shapes();
  const idsFrom = (first: number) => Array.from({ length: 2000 }, (_, i) => String(first + i));
  const oldest = new WeakRef(shapes.of(idsFrom(0)));
  for (let tick = 1; tick <= 20; tick++) shapes.of(idsFrom(tick));
  expect(await isCollected(oldest)).toBe(true);
  expect(shapes.of(['x', 'y'])).toBe(shapes.of(['x', 'y']));
});
