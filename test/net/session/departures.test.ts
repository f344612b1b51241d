import { expect, it } from 'vitest';
import { Departures } from '../../../src/net/session/departures';
import { NetError } from '../../../src/net/transport/net-error';
import { isCollected } from '../../support/loops';

it('remembers why a guest left, and lets go of the guest', async () => {
  const departures = new Departures();
  class Guest {
    expel() {
      departures.add('client', { error: new NetError('timeout', 'silent') });
      return new WeakRef(this);
    }
  }
  expect(await isCollected(new Guest().expel())).toBe(true);
  expect(departures.get('client')?.error.fault).toBe('timeout');
});
