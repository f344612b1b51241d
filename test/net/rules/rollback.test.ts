import { NetError } from 'tickstream/net';
import { describe, expect, it } from 'vitest';
import { runOffline, startPeers } from '../peer-rig';
import { createDash, LINKS, LINKS_AND_RATES } from './dash';

const dash = createDash();

/** Dashes and strikes at a rhythm of its own. */
function busy(period: number) {
  let tick = 0;
  return () => ({ dash: ++tick % period === 0, strike: tick % (3 * period + 1) === 0 });
}

describe.each(LINKS_AND_RATES)('pipelines under rollback, on a %s link at %i fps', (link, fps) => {
  it('agree with an offline run through a late join, a lost connection, a reload and a leave', () => {
    const { host, join, run } = startPeers(dash, { players: 2 });
    const early = join(LINKS[link], { fps });
    [host.play, early.play] = [busy(23), busy(31)];
    // The host has forgotten the first inputs by then, so this guest needs a snapshot.
    run(22_000);
    const late = join(LINKS[link], { fps });
    late.play = busy(17);
    run(2000);
    early.route.cut();
    run(1500);
    late.isFrozen = true;
    late.route.set({ partitioned: true });
    const reloaded = join(LINKS[link], { fps, token: late.seats.values.at(-1)!.token });
    reloaded.play = busy(19);
    run(3000);
    early.route.set({ loss: 0 });
    early.match.dispose();
    run(1500);

    const { states } = runOffline(dash, host.match.replay());
    // The lost connection does not show. The reloaded page sits out while it catches up.
    expect(states.at(-1)!.log.join()).toBe('join 0,join 1,join 2,leave 2,join 2,leave 1');
    expect(Math.min(...states.at(-1)!.dashes)).toBeGreaterThan(2);
    expect(late.confirmed.pluck('tick')).not.toContain(100);
    for (const peer of [host, early, late, reloaded]) {
      expect(peer.desyncs.values).toEqual([]);
      const confirmed = peer.confirmed.values.filter(({ tick }) => tick < states.length);
      expect(confirmed.length).toBeGreaterThan(60);
      for (const { tick, state } of confirmed.filter(({ tick }) => tick % 10 === 0))
        expect(state).toEqual(states[tick]);
    }
  });
});

describe('pipelines under rollback', () => {
  it('report a desync that is only in a cell by its operator and system, and repair it', () => {
    let bonus = 1;
    const { host, join, run } = startPeers(dash, { players: 2 });
    const guest = join(LINKS.lossy, { game: createDash({ bonus: () => bonus }) });
    run(2000);
    bonus = 2;
    run(100);
    bonus = 1;
    run(6000);
    for (const { desyncs } of [host, guest]) {
      expect(desyncs.values).toHaveLength(1);
      expect(desyncs.values[0]!.path).toContain('scan in "tally" of rules');
    }
  });

  it("fail a late guest whose code does not fit the host's rules, and the host plays on", () => {
    const { host, join, run } = startPeers(dash, { players: 1 });
    run(22_000);
    const guest = join({}, { game: createDash({ isChanged: true }) });
    run(2000);
    expect(guest.states.error).toBeInstanceOf(NetError);
    expect(guest.states.error).toMatchObject({
      fault: 'malformed',
      message: expect.stringContaining('the code has skip where the save has take'),
    });
    expect(host.now().tick).toBeGreaterThan(23 * 60);
  });
});
