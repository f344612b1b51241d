import { describe, expect, it } from 'vitest';
import { RelayQuota } from '../../../src/server/signaling/relay-quota';
import { eventually } from '../../net/real-time';
import { record } from '../../support/loops';
import { meet, meetAsHost, play, serve } from './lobby-rig';

const spectate = { spectate: true };

describe("a meeting's spectators", () => {
  it("have places of their own, up to the server's limit", async () => {
    const { url } = await serve({ port: 0, limits: { spectators: 2 } });
    const host = await meetAsHost(url);
    await host.admit(spectate);
    for (let i = 0; i < 3; i++) await host.admit();
    await expect(meet(url)).rejects.toMatchObject({ fault: 'full' });
    await host.admit(spectate);
    await expect(meet(url, spectate)).rejects.toMatchObject({
      fault: 'full',
      message: 'meetPeers: the meeting has 2 spectators already',
    });
  });

  it('give up if no host comes', async () => {
    const { url } = await serve();
    await expect(meet(url, { ...spectate, timeout: 700 })).rejects.toMatchObject({
      fault: 'timeout',
    });
    expect((await meet(url)).isHost).toBe(true);
  });

  it('wait for a host, watch its match and get its result', async () => {
    const { url } = await serve();
    const early = meet(url, spectate);
    const host = play((await meet(url)).peers, 2, undefined, { spectators: 1 });
    play((await meet(url)).peers);
    const spectator = play((await early).peers, 2, undefined, spectate);
    const results = record(spectator.match.result$);
    await eventually(() => spectator.tick() > 30).toBe(true);
    host.match.end('draw');
    await eventually(() => results.values).toEqual(['draw']);
    expect(spectator.confirmed.values).toEqual(host.confirmed.values);
    expect(spectator.seats.values).toEqual([]);
  });

  it("share a 64th of the host's buffer, and leave the players their quarters", () => {
    let buffered = 0;
    const quota = new RelayQuota(6400, () => buffered);
    while (quota.addForSpectators(30)) buffered += 30;
    expect([buffered, quota.add(1, 1500)]).toEqual([120, undefined]);
    buffered = 0;
    expect(quota.addForSpectators(30)).toBe(true);
  });
});
