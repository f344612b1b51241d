import { createRandom } from 'tickstream/math';
import { NetError } from 'tickstream/net';
import type { CommandOutcome } from 'tickstream/sim';
import { describe, expect, it } from 'vitest';
import { limits, type Page, startHost, toGuest, toHost } from '../session/session-rig';

const applied = { status: 'applied', tick: expect.any(Number) };
const refused = (words: string) => ({ status: 'refused', reason: expect.stringContaining(words) });
const unknown = (words: string) => ({ status: 'unknown', reason: expect.stringContaining(words) });
const range = (length: number) => Array.from({ length }, (_, index) => index);

/** How many of the channel's messages a page has sent and been sent. */
function channelMessages({ up, down }: Page): number {
  const types = [...up.map((b) => toHost.read(b).type), ...down.map((b) => toGuest.read(b).type)];
  return types.filter((type) => type === 'commands' || type === 'outcomes').length;
}

describe.each([true, false])('a command channel (reliable: %s)', (reliable) => {
  function seated(config?: Parameters<typeof startHost>[0], fps = 60) {
    const host = startHost(config);
    const page = host.join({ reliable }, { fps });
    host.run(500);
    return { host, page };
  }

  it('holds commands until the welcome, and brings back each outcome', () => {
    const host = startHost();
    const page = host.join({ reliable });
    const outcomes = [page.send('say', { text: 'hi' }), page.send('cheat'), page.send('ready')];
    host.run(500);
    const { tick } = host.applied[0]!;
    expect(host.applied).toEqual([
      { seat: 0, type: 'say', data: { text: 'hi' }, tick },
      { seat: 0, type: 'ready', data: undefined, tick },
    ]);
    const done = { status: 'applied', tick };
    expect(outcomes).toEqual([[done], [refused('no cheating')], [done]]);
  });

  it.each(['cut', 'restart'])('loses no command to a %s at any moment of joining', (mishap) => {
    for (let time = 0; time <= 250; time += 10) {
      const host = startHost({}, time + 1);
      const page = host.join({ reliable, loss: 0.2 });
      const outcomes = page.send('ready');
      host.run(time);
      if (mishap === 'cut') page.route.cut();
      else {
        const save = host.save();
        host.sessions.suspend('restarting');
        host.restore(save);
      }
      host.run(3000);
      expect([outcomes, host.applied.length], `at ${time} ms`).toEqual([[applied], 1]);
    }
  });

  it('carries the wanted tick, and lets no later command pass', () => {
    const { host, page } = seated();
    const tick = host.tick + 30;
    const outcomes = [page.send('say', 1, tick), page.send('say', 2)];
    host.run(1000);
    expect(outcomes.flat()).toEqual(range(2).map(() => ({ status: 'applied', tick })));
  });

  it('is silent while idle', () => {
    const { host, page } = seated();
    expect(channelMessages(page)).toBe(0);
    page.send('say');
    host.run(5000);
    // The command and its outcome. An unreliable link also acknowledges each.
    expect(channelMessages(page)).toBe(reliable ? 2 : 4);
  });

  it('refuses a command that is too large or not plain, and goes on', () => {
    const host = startHost();
    const page = host.join({ reliable });
    const early = [page.send('say', 'x'.repeat(5000)), page.send('say', 1)];
    host.run(500);
    const late = [page.send('say', 'x'.repeat(5000)), page.send('say', () => {})];
    const largest = page.send('長'.repeat(64), 'x'.repeat(2048));
    host.run(500);
    expect([...early, ...late, largest].flat()).toEqual([
      refused('too large'),
      applied,
      refused('too large'),
      refused('not plain data'),
      applied,
    ]);
    expect(page.welcomes).toHaveLength(1);
  });

  it('keeps within a lowered limit on messages', () => {
    const { host, page } = seated({ limits: { ...limits, messageBytes: 200 } });
    const outcomes = range(100).map((size) => page.send('say', 'x'.repeat(2 * size), 2 ** 5));
    host.run(5000);
    expect(outcomes.flat()).toEqual(
      range(100).map((size) => (size <= 72 ? applied : refused('too large'))),
    );
    expect([page.error, page.welcomes.length]).toEqual([undefined, 1]);
  });

  it.each([30, 144, 1000])('refuses a flood at %i fps, and keeps the seat', (fps) => {
    const { host, page } = seated({}, fps);
    const outcomes: CommandOutcome[][] = [];
    for (let time = 0; time < 4000; time += 2) {
      outcomes.push(page.send('say', time));
      host.run(2);
    }
    host.run(1000);
    expect(outcomes.every(({ length }) => length === 1)).toBe(true);
    // 120 at once, and 30 in each second.
    expect(host.applied.length).toBeGreaterThan(230);
    expect(host.applied.length).toBeLessThan(250);
    expect(outcomes.flat()).toContainEqual(refused('too many commands'));
    const later = page.send('say');
    host.run(500);
    expect([later, page.error, page.welcomes.length]).toEqual([[applied], undefined, 1]);
  });

  it('refuses at once a command too many, while the host takes none', () => {
    const { host, page } = seated();
    host.isTaking = false;
    const outcomes = range(257).map(() => page.send('say'));
    expect(outcomes.flat()).toEqual([refused('256 commands are waiting')]);
  });

  it("applies the old page's commands before those of the reloaded page", () => {
    const { host, page } = seated();
    page.send('say', 'old 0');
    page.send('say', 'old 1', host.tick + 60);
    host.run(100);
    page.unload();
    const next = host.join({ reliable }, { token: page.claim!.token });
    const outcomes = [next.send('cheat'), next.send('say', 'new 1')];
    host.run(2000);
    expect(host.applied.map(({ data }) => data)).toEqual(['old 0', 'old 1', 'new 1']);
    expect(outcomes.flat()).toEqual([refused('no cheating'), applied]);
  });

  /** Leaves one command applied but unanswered, one queued, one lost on its way and one unsent. */
  function strand(config?: Parameters<typeof startHost>[0]) {
    const { host, page } = seated(config);
    const outcomes = [page.send('say', 0), page.send('say', 1, 10_000)];
    host.run(21);
    page.route.set({ partitioned: true });
    outcomes.push(page.send('say', 2));
    host.run(100);
    page.route.cut();
    host.run(100);
    outcomes.push(page.send('say', 3));
    expect([host.applied.length, outcomes.flat()]).toEqual([1, []]);
    return { host, page, outcomes };
  }

  it('tells what became of each command when the seat has lapsed', () => {
    const { host, page, outcomes } = strand();
    host.run(6000);
    page.route.set({ partitioned: false });
    host.run(3000);
    expect(page.claim!.lapses).toBe(1);
    const lost = refused('the seat was lost');
    expect(outcomes.flat()).toEqual([applied, lost, lost, lost]);
    page.send('say', 4);
    host.run(500);
    expect(host.applied.map(({ data }) => data)).toEqual([0, 4]);
  });

  it('tells what became of each command when the match has ended', () => {
    const { host, page, outcomes } = strand();
    host.sessions.closeAll(new NetError('closed', 'it is over'));
    page.route.set({ partitioned: false });
    host.run(3000);
    outcomes.push(page.send('say', 4));
    expect(outcomes.flat()).toEqual([applied, ...range(4).map(() => refused('it is over'))]);
  });

  it('tells what became of each command after a kick', () => {
    const { host, page, outcomes } = strand();
    host.sessions.kick(host.guestIn(0), 'go away');
    page.route.set({ partitioned: false });
    host.run(3000);
    expect(outcomes.flat()).toEqual([applied, ...range(3).map(() => refused('go away'))]);
  });

  it('says that it does not know, when the host is never heard again', () => {
    const { host, outcomes } = strand();
    host.run(30_000);
    const lost = 'the host has been lost';
    expect(outcomes.flat()).toEqual([unknown(lost), unknown(lost), unknown(lost), refused(lost)]);
  });

  it('does not wait for a restored host that has ended, and never knew this page', () => {
    const { host, page } = seated();
    const save = host.save();
    page.unload();
    const next = host.join({ reliable }, { token: page.claim!.token });
    host.run(500);
    const outcomes = next.send('say');
    next.route.cut();
    host.restore(save);
    host.sessions.closeAll(new NetError('closed', 'it is over'));
    host.run(400);
    expect(next.welcomes.at(-1)!.welcome.isOver).toBe(true);
    expect(outcomes).toEqual([unknown('it is over')]);
  });

  it('lets an outcome send the next command', () => {
    const { host, page } = seated();
    const chain = (data: number): unknown =>
      data < 5 && page.connection.sendCommand({ type: 'say', data }, () => chain(data + 1));
    chain(0);
    host.run(1000);
    expect(host.applied.map(({ data }) => data)).toEqual(range(5));
  });

  it('goes on after a restore from a save that is older than its numbers', () => {
    const { host, page } = seated();
    page.send('say', 'saved');
    host.run(500);
    const save = host.save();
    for (const _ of range(10)) page.send('say', 'lost with the server');
    host.run(500);
    const outcomes = [page.send('say', 'unanswered')];
    host.run(21);
    page.route.cut();
    host.restore(save);
    outcomes.push(page.send('say', 'unsent'));
    host.run(1000);
    expect(host.applied.map(({ data }) => data)).toEqual(['saved', 'unanswered', 'unsent']);
    expect(outcomes.flat()).toEqual([applied, applied]);
  });
});

describe('whatever the link, the pages and the host do', () => {
  const runs = Number(process.env.RUNS ?? 1);

  /** Plays a match of random mishaps, and returns what was sent and what was applied. */
  function play(seed: number, reliable: boolean) {
    const random = createRandom(seed);
    const chance = (share: number) => random.float() < share;
    const host = startHost({ reconnectWindow: 2500, seats: range(16) }, seed);
    const link = {
      reliable,
      latency: random.int(1, 120),
      jitter: random.int(0, 30),
      loss: random.int(0, 30) / 100,
      duplication: random.int(0, 30) / 100,
      reordering: random.int(0, 30) / 100,
    };
    const fps = [30, 60, 144][seed % 3]!;
    const open = (token: string | null) => host.join(link, { token, fps, timeout: 3000 });
    const sent: { page: Page; outcomes: CommandOutcome[] }[] = [];
    let page = open(null);
    let healsAt = 0;
    for (let step = 0; step < 150; step++) {
      for (let count = chance(0.5) ? random.int(1, 4) : 0; count > 0; count--) {
        const data = [sent.length, 'x'.repeat(chance(0.1) ? random.int(0, 2000) : 0)];
        const tick = chance(0.5) ? host.tick + random.int(0, 20) : undefined;
        sent.push({ page, outcomes: page.send(chance(0.1) ? 'cheat' : 'say', data, tick) });
      }
      if (chance(0.03)) page.route.cut();
      if (chance(0.01)) healsAt = step + random.int(1, 50);
      page.route.set({ partitioned: step < healsAt });
      if (chance(0.015) && page.claim) {
        page.unload();
        page = open(page.claim.token);
      }
      if (chance(0.01)) {
        const save = host.save();
        host.sessions.suspend('restarting');
        host.restore(save);
      }
      host.run(random.int(1, 200));
    }
    page.route.set({ partitioned: false, loss: 0 });
    const isDrained = chance(0.5);
    if (isDrained) host.run(15_000);
    host.sessions.closeAll(new NetError('closed', 'it is over'));
    host.run(10_000);
    return { sent, lastPage: page, log: host.applied, isDrained };
  }

  it.each([true, false])(
    'each command is applied at most once, in order, and as its outcome says (reliable: %s)',
    { timeout: runs * 30_000 },
    (reliable) => {
      const tally = { applied: 0, refused: 0, unknown: 0, unloaded: 0, kept: 0 };
      for (let seed = 1; seed <= 30 * runs; seed++) {
        const { sent, lastPage, log, isDrained } = play(seed, reliable);
        const numbers = log.map(({ data }) => (data as [number])[0]);
        const ticks = new Map(numbers.map((number, index) => [number, log[index]!.tick]));
        expect(numbers, `seed ${seed}`).toEqual([...ticks.keys()].sort((a, b) => a - b));
        const wrong = sent.filter(({ page, outcomes: [outcome, second] }, number) => {
          tally[outcome?.status ?? 'unloaded']++;
          if (!outcome || second) return page === lastPage || !!second;
          if (outcome.status === 'applied') return ticks.get(number) !== outcome.tick;
          return outcome.status === 'refused' && ticks.has(number);
        });
        expect(
          wrong.map(({ outcomes }) => outcomes),
          `seed ${seed}`,
        ).toEqual([]);
        // A page that loads during a long partition gives up before its first welcome.
        const faults = lastPage.welcomes.length ? ['closed'] : ['closed', 'timeout'];
        expect(faults, `seed ${seed}`).toContain(lastPage.error?.fault);
        // A page that has kept one seat throughout has lost no command.
        const seats = new Set(lastPage.welcomes.map(({ welcome }) => welcome.token));
        const kept = sent.filter(({ page }) => isDrained && seats.size === 1 && page === lastPage);
        const reasons = kept.map(
          ({ outcomes: [each] }) => each!.status === 'applied' || each!.reason,
        );
        expect(
          reasons.filter((each) => each !== true && each !== 'no cheating'),
          `seed ${seed}`,
        ).toEqual([]);
        tally.kept += kept.length;
      }
      expect(tally.applied).toBeGreaterThan(2 * (tally.refused + tally.unloaded));
      expect(tally.kept).toBeGreaterThan(300);
      expect(tally.unknown).toBeLessThan(tally.applied / 50);
    },
  );
});
