import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { meetAsHost, meet, serve } from '../../server/signaling/lobby-rig';
import { describeInBrowser, openScript } from '../../support/browser';
import { fakeWebRtc } from './fake-web-rtc';
import type { PagePeer } from '../fixtures/brawl-page';
import { eventually } from '../real-time';

declare const peer: PagePeer;

const byte = (value: number) => Uint8Array.of(value);

describeInBrowser('two pages', () => {
  it('play over an unordered, unreliable data channel, with the server or without', async () => {
    const { server, url } = await serve();
    const fixture = new URL('../fixtures/brawl-page.ts', import.meta.url);
    const host = await openScript(fixture, { permissions: ['camera'] });
    const guest = { page: await host.page.context().newPage() };
    await guest.page.goto(host.page.url());
    const pages = [host.page, guest.page];
    const both = <T>(read: () => T) => Promise.all(pages.map((page) => page.evaluate(read)));
    const tick = async () => Math.min(...(await both(() => peer.checksums.length)));
    for (const page of pages) await page.evaluate((url) => peer.play(url), url);
    await eventually(tick).toBeGreaterThan(5);

    await guest.page.evaluate(() => peer.cut());
    await eventually(() => both(() => peer.vias.join())).toEqual(Array(2).fill('direct,direct'));
    const channel = { ordered: false, maxRetransmits: 0 };
    expect((await both(() => peer.channels())).flat()).toEqual([
      channel,
      channel,
      channel,
      channel,
    ]);

    await server.close();
    const goal = (await tick()) + 60;
    await eventually(tick).toBeGreaterThan(goal);
    const [ours, theirs] = (await both(() => peer.checksums)).map((all) => all.slice(1, goal));
    expect(theirs).toEqual(ours);
    expect(new Set(ours).size).toBeGreaterThan(60);
    const punched = await both(() => peer.punches.filter(Boolean).length);
    expect([punched, await both(() => peer.desyncs)].flat()).toEqual([2, 2, 0, 0]);

    await host.page.evaluate(() => peer.leave());
    await eventually(() => both(() => peer.error)).toEqual(['', 'rollback: the host has left']);
    const closed = Array(2).fill('closed,closed');
    await eventually(() => both(() => peer.connections().join())).toEqual(closed);
    expect(host.errors).toEqual([]);
  });
});

describe('a connection', () => {
  it.each([
    ['the channel opens', 'direct', 'opens', {}, {}],
    ['the channel fails', 'relay', 'fails', {}, {}],
    ['an offer is rejected', 'relay', 'rejects', {}, {}],
    ['WebRTC is turned off', 'relay', 'throws', {}, {}],
    ['the host has no WebRTC', 'relay', 'opens', { RTCPeerConnection: undefined }, {}],
    ['the host always relays', 'relay', 'opens', { relay: 'always' }, {}],
    ['the guest always relays', 'relay', 'opens', {}, { relay: 'always' }],
  ] as const)('where %s is %s at both ends', async (_, via, fate, ofHost, ofGuest) => {
    const { url } = await serve();
    const { RTCPeerConnection, open } = fakeWebRtc(fate);
    const host = await meetAsHost(url, { RTCPeerConnection, ...ofHost });
    const guest = await host.admit({ RTCPeerConnection, ...ofGuest });
    guest.near.send(byte(1));
    guest.far.send(byte(2));
    await eventually(() => [guest.heardByHost.values, guest.heard.values]).toEqual([[1], [2]]);
    expect([host.vias.values, guest.vias.values]).toEqual([[via], [via]]);
    expect(open()).toHaveLength(via === 'direct' ? 2 : 0);

    guest.near.close();
    await eventually(() => guest.heardByHost.completed).toBe(true);
    await eventually(() => open().length + guest.openSockets()).toBe(0);
  });

  it('is relayed after three seconds, even if the host has seen its channel open', async () => {
    const { url } = await serve();
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
    onTestFinished(() => void vi.useRealTimers());
    const { RTCPeerConnection, open, answered } = fakeWebRtc('hangs');
    const host = await meetAsHost(url, { RTCPeerConnection });
    const guest = await meet(url, { RTCPeerConnection });
    const connected = guest.connect();
    await answered;
    open()[1]!.channel.become('open');
    vi.advanceTimersByTime(2999);
    expect(open()).toHaveLength(2);
    vi.advanceTimersByTime(1);
    await connected;
    expect([host.vias.values, guest.vias.values, open()]).toEqual([['relay'], ['relay'], []]);
  });

  it.each([
    ['never', 'fallback', 'no data channel has opened, and the host takes no relay'],
    ['fallback', 'never', 'the data channel failed (no route to the other peer works)'],
  ] as const)('fails for now, with a host of %s and a guest of %s', async (ours, relay, words) => {
    const { url } = await serve();
    const { RTCPeerConnection, open } = fakeWebRtc('fails');
    const host = await meetAsHost(url, { RTCPeerConnection, relay: ours });
    const guest = await meet(url, { RTCPeerConnection, relay });
    const error = { name: 'Error', message: `meetPeers: ${words}` };
    await expect(guest.connect()).rejects.toMatchObject(error);
    await eventually(() => open().length + guest.openSockets()).toBe(0);
    expect(host.guests.values).toEqual([]);
  });

  it('is given up when its subscriber goes first', async () => {
    const { url } = await serve();
    const { RTCPeerConnection, open, answered } = fakeWebRtc('hangs');
    await meetAsHost(url, { RTCPeerConnection });
    const { peers, openSockets } = await meet(url, { RTCPeerConnection });
    if (!('host' in peers)) return expect.unreachable();
    const attempt = peers.host.subscribe();
    await answered;
    attempt.unsubscribe();
    await eventually(() => open().length + openSockets()).toBe(0);
  });

  it('that is direct outlasts both sockets, and fails with its route', async () => {
    const { url } = await serve();
    const { RTCPeerConnection, open } = fakeWebRtc('opens');
    const host = await meetAsHost(url, { RTCPeerConnection });
    const guest = await host.admit({ RTCPeerConnection });
    guest.cut();
    host.cut();
    await eventually(() => host.sockets.at(1)?.readyState).toBe(1);
    guest.near.send(byte(1));
    await eventually(() => guest.heardByHost.values).toEqual([1]);
    open()[0]!.fail();
    expect(String(guest.heard.error)).toContain('meetPeers: the data channel failed');
  });

  it("has the user's ICE servers and no others, and none that WebRTC refuses", async () => {
    const { url } = await serve();
    const { RTCPeerConnection, open } = fakeWebRtc('opens');
    const iceServers = [{ urls: 'stun:stun.invalid' }];
    await (await meetAsHost(url, { RTCPeerConnection })).admit({ RTCPeerConnection, iceServers });
    expect(open().map(({ settings }) => settings)).toEqual([{ iceServers }, { iceServers: [] }]);
    await expect(
      meet(url, { RTCPeerConnection: fakeWebRtc('throws').RTCPeerConnection, iceServers }),
    ).rejects.toThrow('meetPeers: WebRTC refuses these iceServers (Error: not allowed)');
  });
});
