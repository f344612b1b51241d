import { createHash } from 'node:crypto';
import { NetError } from 'tickstream/net';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { requireResult } from '../../../src/net/session';
import { type Page, startHost } from './session-rig';

const OVER = new NetError('closed', 'it is over');
const faultOf = ({ error }: Page) => error?.fault;
const secretOf = ({ welcomes }: Page) => welcomes.at(-1)!.welcome.token;

afterEach(() => {
  vi.unstubAllGlobals();
  vi.restoreAllMocks();
});

describe('a handshake', () => {
  const checkProfile = (data: unknown) => {
    if (typeof data !== 'string') throw new TypeError(`${JSON.stringify(data)} is no name`);
    return data.toUpperCase();
  };

  it("gives the driver a checked profile, and the server's before the client's", () => {
    const host = startHost({ checkProfile, seats: [0, 1, 2] });
    host.join({}, { profile: 'ann' });
    host.join({}, { profile: 7, serverProfile: 'bob' });
    host.join();
    host.run(500);
    expect([...host.sessions.sessions].map(({ profile }) => profile)).toEqual([
      { data: 'ANN', source: 'client' },
      { data: 'BOB', source: 'server' },
      undefined,
    ]);
  });

  it("refuses a bad profile, and keeps the server's data to the server", () => {
    const log = vi.spyOn(console, 'error').mockImplementation(() => {});
    const host = startHost({ checkProfile });
    const pages = [host.join({}, { profile: 7 }), host.join({}, { serverProfile: ['secret'] })];
    host.run(500);
    expect(pages.map(({ error }) => [error?.fault, error?.message])).toEqual([
      ['denied', 'predict: the game refuses this profile (7 is no name)'],
      ['denied', "predict: the game refuses the server's profile for this player"],
    ]);
    expect(String(log.mock.calls[0]![1])).toContain('secret');
    expect(host.sessions.isEmpty).toBe(true);
  });

  it('throws at once for a profile that a hello cannot carry', () => {
    const host = startHost();
    expect(() => host.join({}, { profile: 'x'.repeat(3000) })).toThrow(
      'predict: profile must fit in 2056 bytes, and has 3003',
    );
    expect(() => host.join({}, { profile: new Map() })).toThrow('profile must be plain data');
  });

  it('answers a flood of hellos with one welcome', () => {
    const host = startHost({ settings: 'x'.repeat(10_000) });
    const page = host.join();
    host.run(500);
    for (let count = 0; count < 100; count++) page.connection.send(page.up[0]!);
    host.run(500);
    expect(page.down.filter(({ length }) => length > 10_000)).toHaveLength(2);
  });

  it.each([{ map: 'pit' }, null, undefined])('carries the settings %j', (settings) => {
    const host = startHost({ settings, details: ({ seat }) => ({ seat }) });
    const page = host.join();
    host.run(500);
    const { welcome } = page.welcomes[0]!;
    expect([welcome.settings, welcome.details]).toEqual([settings, { seat: 0 }]);
  });
});

describe('a spectator', () => {
  const spectate = { spectate: true };

  it('is refused unless the host has places', () => {
    const host = startHost();
    const page = host.join({}, spectate);
    host.run(500);
    expect(page.error).toMatchObject({
      fault: 'full',
      message: 'predict: this match admits no spectators',
    });
  });

  it('takes a place, and no seat', () => {
    const host = startHost({ spectators: 2, seats: [0] });
    const spectators = [0, 1, 2].map(() => host.join({}, spectate));
    host.run(1000);
    expect(spectators.map(faultOf)).toEqual([undefined, undefined, 'full']);
    expect([spectators[0]!.claim, host.sessions.isEmpty]).toEqual([undefined, true]);
    const player = host.join();
    host.run(500);
    expect(player.claim?.seat).toBe(0);
  });

  it('comes back to its place after a break, and loses it after the window', () => {
    const unspectate = vi.fn<() => void>();
    const host = startHost({ spectators: 1, unspectate, keepsSeatsUntilNeeded: true });
    const page = host.join({}, spectate);
    host.run(500);
    page.route.cut();
    host.run(1000);
    expect(page.welcomes.map(({ start }) => start.isNew)).toEqual([true, false]);
    page.unload();
    const early = host.join({}, spectate);
    host.run(5500);
    const late = host.join({}, spectate);
    host.run(500);
    expect(early.error?.message).toContain('1 is kept for a spectator who may come back');
    expect([late.connection.status, unspectate.mock.calls.length]).toEqual(['playing', 1]);
  });

  it("does not take a player's seat, with that player's token or name", () => {
    const host = startHost({ spectators: 1 });
    const player = host.join({}, { user: 'ann' });
    host.run(500);
    player.unload();
    const page = host.join({}, { ...spectate, user: 'ann', token: player.claim!.token });
    host.run(500);
    expect(page.welcomes[0]!.welcome.seat).toBeNull();
    expect(host.guestIn(0).reconnections).toEqual([]);
  });
});

describe("a match's result", () => {
  it.each([true, false])('reaches every guest, away or not (reliable: %s)', (reliable) => {
    const host = startHost({ spectators: 1 });
    const link = { reliable, loss: 0.2 };
    const options = { timeout: 3000 };
    const pages = [
      host.join(link, options),
      host.join(link, options),
      host.join(link, { ...options, spectate: true }),
    ];
    host.run(3000);
    pages[1]!.route.set({ partitioned: true });
    host.run(2000);
    host.sessions.closeAll(OVER, { value: { winner: 1 } });
    host.run(2000);
    pages[1]!.route.set({ partitioned: false });
    const newcomer = host.join();
    host.run(10_000);
    for (const { connection, error } of pages) {
      expect([connection.result, error?.fault]).toEqual([{ value: { winner: 1 } }, 'closed']);
    }
    expect([newcomer.connection.result, faultOf(newcomer)]).toEqual([undefined, 'closed']);
  });

  it('reaches the page that follows a reload, but no page after that', () => {
    const host = startHost();
    const page = host.join();
    host.run(500);
    page.unload();
    host.sessions.closeAll(OVER, { value: null });
    const results = [0, 1].map(() => {
      const next = host.join({}, { token: page.claim!.token });
      host.run(500);
      return next.connection.result;
    });
    expect(results).toEqual([{ value: null }, undefined]);
  });

  it('survives loss when the host cannot be asked again', () => {
    for (let seed = 1; seed <= 20; seed++) {
      const host = startHost({ isLastChance: true }, seed);
      const page = host.join({ reliable: false });
      host.run(500);
      const outcomes = page.send('say', 0, 10_000);
      page.route.set({ loss: 0.3 });
      host.sessions.closeAll(OVER, { value: undefined });
      host.sessions.accept = (transport) => transport.close();
      host.run(500);
      expect([page.connection.result, outcomes[0]?.status]).toEqual([
        { value: undefined },
        'refused',
      ]);
    }
  });

  it('must be small, plain data', () => {
    expect(() => requireResult('end', 'x'.repeat(12_000))).toThrow(
      'end: result must fit in 12000 bytes, and has 12003',
    );
    expect(() => requireResult('end', { at: new Date() })).toThrow('end: result must be plain');
  });
});

describe('a kick', () => {
  it.each([false, true])('frees the seat, and keeps its token out (away: %s)', (partitioned) => {
    const host = startHost();
    const page = host.join();
    host.run(500);
    page.route.set({ partitioned });
    host.run(2000);
    host.sessions.kick(host.guestIn(0), 'be kind');
    page.route.set({ partitioned: false });
    const reloaded = host.join({}, { token: page.claim!.token });
    host.run(3000);
    for (const { error } of [page, reloaded]) {
      expect(error).toMatchObject({ fault: 'kicked', message: 'predict: be kind' });
    }
    expect(host.sessions.isEmpty).toBe(true);
  });
});

describe('a lock', () => {
  it('keeps new players out until it is lifted, but not seat holders or spectators', () => {
    const host = startHost({ spectators: 1 });
    const page = host.join();
    host.run(500);
    host.sessions.isLocked = true;
    page.unload();
    const { token } = page.claim!;
    const pages = [host.join(), host.join({}, { token }), host.join({}, { spectate: true })];
    host.run(500);
    host.sessions.isLocked = false;
    pages.push(host.join());
    host.run(500);
    expect(pages.map((each) => faultOf(each) ?? each.connection.status)).toEqual([
      'locked',
      'playing',
      'playing',
      'playing',
    ]);
  });
});

describe('saved sessions', () => {
  function playAndSave() {
    const host = startHost();
    const pages = [host.join({}, { user: 'ann' }), host.join()] as const;
    host.run(500);
    return { host, pages, save: host.save() };
  }

  it("hold each token's SHA-256, and nothing that takes a seat", () => {
    const { host, pages, save } = playAndSave();
    for (const page of pages) {
      expect(save.text).not.toContain(secretOf(page));
      expect(save.text).toContain(createHash('sha256').update(secretOf(page)).digest('hex'));
      page.unload();
    }
    host.restore(save);
    const others = save.text.match(/[\da-f]{32,}/g)!.map((token) => host.join({}, { token }));
    host.run(500);
    expect(others.map(faultOf)).toEqual(['full', 'full', 'full', 'full']);
  });

  it('let the same clients play on after a restart', () => {
    const { host, pages, save } = playAndSave();
    const claims = pages.map(({ claim }) => claim);
    host.sessions.suspend('the server is restarting');
    host.sessions.closeAll(OVER);
    host.run(10_000);
    expect(pages.map(({ connection }) => connection.status)).toEqual([
      'reconnecting',
      'reconnecting',
    ]);
    host.restore(save);
    expect(host.sessions.transportOf(host.guestIn(0))).toBeUndefined();
    host.run(3000);
    pages[0].route.cut();
    host.run(500);
    expect(pages.map(({ claim }) => claim)).toEqual(claims);
    expect(pages[0].welcomes.map(({ start }) => start.isNew)).toEqual([true, true, false]);
  });

  it('keep a token good through two restores, while its player is away', () => {
    const { host, pages, save } = playAndSave();
    pages[1].unload();
    host.restore(save);
    host.restore(host.save());
    const page = host.join({}, { token: `${secretOf(pages[1])}.12`, cursor: () => 12 });
    host.run(500);
    expect(page.claim).toMatchObject({ seat: 1, lapses: 0 });
    expect(host.guestIn(1).reconnections).toEqual([{ hasToken: true, cursor: 12 }]);
  });

  it("give a user without a token their seat, and nobody else with that user's token", () => {
    const { host, pages, save } = playAndSave();
    pages[0].unload();
    host.restore(save);
    const other = host.join({}, { user: 'eve', token: secretOf(pages[0]) });
    host.run(500);
    const ann = host.join({}, { user: 'ann' });
    host.run(500);
    ann.route.cut();
    host.run(500);
    expect(faultOf(other)).toBe('denied');
    expect([ann.claim?.seat, ann.claim?.lapses, ann.welcomes.length]).toEqual([0, 0, 2]);
  });

  it('keep the lock and the kicks, and let seats lapse', () => {
    const { host, pages } = playAndSave();
    host.sessions.kick(host.guestIn(1), 'be kind');
    host.sessions.isLocked = true;
    pages[0].unload();
    host.restore(host.save());
    const later = [host.join({}, { token: secretOf(pages[1]) }), host.join()];
    host.run(4900);
    expect([...later.map(faultOf), host.sessions.isEmpty]).toEqual(['kicked', 'locked', false]);
    host.run(200);
    expect(host.sessions.isEmpty).toBe(true);
  });

  it.each([
    ['"seat":1', '"seat":0', 'players[1].seat'],
    ['"seat":1', '"seat":2', 'players[1].seat'],
    ['"tokenHash":"', '"tokenHash":"0', 'players[0].tokenHash'],
    ['"first":0', '"first":-1', 'players[0].commands'],
    ['"kicked":[]', '"kicked":[null]', 'kicked[0]'],
  ])('are refused when %s has become %s', (good, bad, path) => {
    const { host, save } = playAndSave();
    const text = save.text.replace(good, bad);
    expect(() => host.restore({ ...save, text })).toThrow(`sessions.${path} is damaged`);
    expect(host.sessions.isEmpty).toBe(true);
  });
});

describe("a reloaded page's stored token", () => {
  /** A host whose pages share a storage, and a way to open a page on it. */
  function startWithStorage() {
    const stored = new Map<string, string>();
    vi.stubGlobal('sessionStorage', {
      getItem: (key: string) => stored.get(key) ?? null,
      setItem: (key: string, value: string) => stored.set(key, value),
      removeItem: (key: string) => stored.delete(key),
    });
    const host = startHost();
    const open = () => {
      const page = host.join({}, { token: undefined });
      host.run(500);
      return page;
    };
    return { host, open, stored };
  }

  it('keeps a kicked player out of that match, and of no other', () => {
    const { host, open } = startWithStorage();
    const empty = host.save();
    const first = open();
    host.sessions.kick(host.guestIn(0), 'be kind');
    host.run(500);
    const second = open();
    host.restore(empty);
    const third = open();
    expect([first, second, third].map(faultOf)).toEqual(['kicked', 'kicked', undefined]);
    third.connection.leave();
  });

  it('outlasts a restart that takes longer than the client waits', () => {
    const { host, open } = startWithStorage();
    const first = open();
    const save = host.save();
    host.sessions.suspend('the server is restarting');
    host.run(30_000);
    expect(first.error?.message).toBe('predict: the server is restarting');
    host.restore(save);
    const second = open();
    expect(second.claim).toEqual(first.claim);
    second.connection.leave();
  });
});
