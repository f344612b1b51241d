import { type CommandOutcome, formatReplay, parseReplay, verifyReplay } from 'tickstream/sim';
import { describe, expect, it } from 'vitest';
import { record } from '../../support/loops';
import { startPeers } from '../peer-rig';
import { KINDS, LINKS, TAVERNS } from './tavern';

const start = (game: typeof TAVERNS.step, options?: Parameters<typeof startPeers>[1]) =>
  startPeers(game, options);
type Peer = ReturnType<typeof start>['host'];

const stateOf = (peer: Peer) => peer.confirmed.values.at(-1)!.state;
const textsOf = (peer: Peer, seat: number | null) =>
  stateOf(peer)
    .lines.filter(([sender]) => sender === seat)
    .map(([, text]) => text);

describe.each(KINDS)('peers of a game with %s, on a %s link at %i fps', (kind, link, fps) => {
  const game = TAVERNS[kind];

  it('apply each command once, in order and in one tick, through stalls, cuts and snapshots', () => {
    const { host, join, run } = start(game, { players: 3, seed: fps });
    const [near, far] = [join(LINKS[link], { fps }), join(LINKS[link], { fps })];
    const peers = [host, near, far];
    const told = peers.map(() => [] as [string, CommandOutcome][]);
    let count = 0;
    function chat(duration: number, gap = 90) {
      for (let time = 0; time < duration; time += gap, count++) {
        peers.forEach((peer, i) => {
          const text = `line ${count}`;
          peer.play = () => ({ step: (count % 3) - 1 });
          peer.match
            .send('say', ` ${text} `)
            .subscribe((outcome) => told[i]!.push([text, outcome]));
        });
        run(gap);
      }
    }
    chat(1500);
    near.route.cut();
    chat(1000);
    near.route.set({ partitioned: true });
    chat(800);
    near.route.set({ partitioned: false });
    chat(500);
    far.route.set({ partitioned: true });
    chat(15_000, 500);
    far.route.set({ partitioned: false });
    chat(1000);
    run(6000);

    const { lines } = stateOf(host);
    expect(far.confirmed.values.length).toBeLessThan(far.now().confirmedTick - 600);
    peers.forEach((peer, i) => {
      const { seat } = peer.seats.values.at(-1)!;
      expect([peer.states.error, peer.desyncs.values]).toEqual([undefined, []]);
      expect(stateOf(peer).lines).toEqual(lines);
      expect(textsOf(peer, seat)).toEqual(Array.from({ length: count }, (_, n) => `line ${n}`));
      const own = lines.filter(([sender]) => sender === seat);
      expect(told[i]).toEqual(own.map(([, text, tick]) => [text, { status: 'applied', tick }]));
      expect(stateOf(peer).wasAlwaysAuthority).toBe(true);
    });
  });

  it("get the host's settings, each profile and the server's commands, all in their replays", () => {
    const { host, join, run } = start(game, { settings: ' attic ', profile: 'Ada' });
    const guest = join(LINKS[link], { fps, settings: 'roof', profile: ' Bo ' });
    const early = record(guest.match.send('say', 'early'));
    run(1500);
    const outcomes = [
      host.match.send('announce', 'last orders'),
      guest.match.send('announce', 'free beer'),
      guest.match.send('say', 7 as never),
      guest.match.send('say', 'rude'),
      host.match.send('say', 'rude'),
    ].map(record);
    const third = join(LINKS[link], { fps, profile: undefined });
    run(2500);
    third.match.dispose();
    run(3000);

    expect([early, ...outcomes].flatMap(({ values }) => values)).toEqual([
      { status: 'applied', tick: stateOf(host).lines[0]![2] },
      { status: 'applied', tick: stateOf(host).lines[1]![2] },
      { status: 'refused', reason: 'only the server can send "announce"' },
      { status: 'refused', reason: 'text is expected' },
      { status: 'refused', reason: 'mind your words' },
      { status: 'refused', reason: 'mind your words' },
    ]);
    for (const peer of [host, guest]) {
      expect(stateOf(peer)).toMatchObject({
        map: 'attic',
        comings: [
          '0 joined true Ada client',
          '1 joined true Bo client',
          '2 joined true',
          '2 left false',
        ],
      });
      expect([textsOf(peer, null), textsOf(peer, 1)]).toEqual([['last orders'], ['early']]);
      const replay = parseReplay(game, formatReplay(peer.match.replay()));
      expect([replay.whole, verifyReplay(game, replay).mismatch]).toEqual([true, undefined]);
    }
  });

  it('see a cut-off player as not connected, in the same ticks and in the replay', () => {
    const watching: typeof game = {
      ...game,
      step(state, seats, context) {
        const next = game.step(state, seats, context);
        if (!seats[1]!.connected) next.comings.push(`${context.tick} ${seats[1]!.status}`);
        return next;
      },
    };
    const absencesOf = (peer: Peer) =>
      stateOf(peer).comings.filter((each) => /^\d+ \w+$/.test(each));
    const { host, join, run } = start(watching, { players: 3 });
    const cut = join(LINKS[link], { fps });
    run(1000);
    const other = join(LINKS[link], { fps });
    run(1000);
    const breakFor = (duration: number) => {
      cut.route.set({ partitioned: true });
      run(duration);
      const tick = host.now().confirmedTick;
      cut.route.set({ partitioned: false });
      run(5000);
      return tick;
    };

    // No tick is confirmed without the player's own input, so a short break is only a stall.
    breakFor(1000);
    expect(absencesOf(host)).toEqual([]);

    const cutTick = host.now().confirmedTick;
    const healedTick = breakFor(4000);
    const leftTick = parseInt(absencesOf(host)[0]!);
    const absences = absencesOf(host).map((_, i) => `${leftTick + i} ${i ? 'empty' : 'left'}`);
    expect(leftTick - cutTick).toBeLessThan(20);
    expect(leftTick + absences.length).toBeGreaterThan(healedTick);
    expect(cut.seats.values.at(-1)).toMatchObject({ seat: 1, lapses: 0 });
    for (const peer of [host, cut, other]) {
      expect([absencesOf(peer), peer.desyncs.values]).toEqual([absences, []]);
      expect(stateOf(peer).comings.at(-1)).toBe('1 joined true');
      const replay = parseReplay(watching, formatReplay(peer.match.replay()));
      expect([replay.whole, verifyReplay(watching, replay).mismatch]).toEqual([true, undefined]);
    }
  });

  it('predict their own commands without a flicker, and hear of them only once confirmed', () => {
    const { join, run } = start(game);
    const guest = join(LINKS[link], { fps });
    run(2000);
    for (let count = 1; count <= 15; count++) {
      const { tick } = guest.now();
      const seen: number[] = [];
      guest.match.send('say', 'same').subscribe(() => seen.push(stateOf(guest).lines.length));
      run(700);
      // In a stall, the inputs of the next three ticks have gone already.
      const shown = guest.states.values.filter((each) => each.tick >= tick + 4);
      expect(new Set(shown.map(({ current }) => current.lines.length))).toEqual(new Set([count]));
      expect(seen).toEqual([count]);
    }
  });

  it('apply a command at most once across a reload, and keep the profile', () => {
    const { host, join, run } = start(game);
    const page = join(LINKS[link], { fps, profile: 'Bo' });
    run(1500);
    for (let i = 0; i < 6; i++, run(30)) page.match.send('say', `old ${i}`);
    page.isFrozen = true;
    page.route.set({ partitioned: true });
    const next = join(LINKS[link], { fps, token: page.seats.values.at(-1)!.token });
    const outcome = record(next.match.send('say', 'new'));
    run(4000);
    const texts = textsOf(host, 1);
    expect(texts.length).toBeGreaterThan(1);
    expect(texts).toEqual([...texts.slice(1).map((_, i) => `old ${i}`), 'new']);
    expect(outcome.values).toMatchObject([{ status: 'applied' }]);
    expect(stateOf(next).lines).toEqual(stateOf(host).lines);
    expect(stateOf(next).comings.at(-1)).toBe('1 joined true Bo client');
  });

  it("all get the host's result, and no command is left without an answer", () => {
    const { host, join, run } = start(game, { players: 3, seed: fps });
    const guests = [join(LINKS[link], { fps }), join(LINKS[link], { fps })];
    run(2000);
    const pending = [host, ...guests].map(({ match }) => record(match.send('say', 'too late')));
    host.match.end({ winner: 1 });
    run(1000);
    for (const { results, states } of [host, ...guests]) {
      expect([results.values, states.completed]).toEqual([[{ winner: 1 }], true]);
    }
    expect(pending.map(({ pluck }) => pluck('status'))).toEqual([
      ['refused'],
      ['refused'],
      ['refused'],
    ]);
  });
});

describe('a guest that waits for the match to start', () => {
  it('is told at once of the commands that are too many, and has the others applied', () => {
    const { host, join, run } = start(TAVERNS.step, { players: 3 });
    const guest = join(LINKS.reliable);
    const outcomes = Array.from({ length: 258 }, (_, n) => {
      run(40);
      return record(guest.match.send('say', `line ${n}`));
    });
    const tooMany = { status: 'refused', reason: '256 commands are waiting already' };
    expect(outcomes.flatMap(({ values }) => values)).toEqual([tooMany, tooMany]);
    join();
    run(3000);
    expect(textsOf(host, 1)).toEqual(Array.from({ length: 256 }, (_, n) => `line ${n}`));
  });
});

describe('a host', () => {
  const game = TAVERNS.step;

  it('paces a flood of large commands, so that it stalls nobody', () => {
    const { host, join, run } = start(game, { players: 3 });
    const guests = [1, 2].map(() => join({ latency: 20, bandwidth: 200_000 }));
    run(2000);
    const stalls = guests[1]!.now().stalls;
    for (let i = 0; i < 20; i++) host.match.send('say', `${i} `.padEnd(2000, 'é').slice(0, 1000));
    host.match.send('announce', 'x'.repeat(16_000));
    run(1000);
    expect(textsOf(host, 0).length).toBeLessThan(7);
    expect(guests[1]!.now().stalls).toBe(stalls);
    run(8000);
    for (const guest of guests) expect(stateOf(guest).lines).toHaveLength(21);
  });

  it('brings a late guest through a backlog of commands, over a slow and lossy link', () => {
    const { host, join, run } = start(game, { players: 1 });
    function chat(duration: number) {
      for (let time = 0; time < duration; time += 100, run(100))
        host.match.send('say', 'x'.repeat(120));
    }
    chat(8000);
    const late = join({ latency: 80, loss: 0.03, bandwidth: 11_000 });
    chat(5000);
    expect(late.statuses.values).toEqual(['connecting', 'joining', 'playing']);
    expect(late.now().roundTrip).toBeLessThan(600);
  });

  it.each(['lossy', 'reliable'] as const)('kicks and locks, on a %s link', (link) => {
    const { host, join, run } = start(game, { players: 3 });
    const [stays, goes] = [join(LINKS[link]), join(LINKS[link])];
    run(2000);
    const { seat, token } = goes.seats.values.at(-1)!;
    host.match.kick(seat, 'no singing');
    host.match.locked = true;
    const [again, stranger] = [join(LINKS[link], { token }), join(LINKS[link])];
    stays.route.cut();
    run(7000);
    const kicked = { fault: 'kicked', message: 'rollback: no singing' };
    expect([goes, again, stranger].map(({ states }) => states.error)).toMatchObject([
      kicked,
      kicked,
      { fault: 'locked' },
    ]);
    expect(stateOf(stays).comings).toContain(`${seat} left false`);
    expect([host.match.locked, stays.statuses.values.at(-1)]).toEqual([true, 'playing']);
    host.match.locked = false;
    const late = join(LINKS[link]);
    run(3000);
    expect(late.statuses.values.at(-1)).toBe('playing');
  });

  it('can end the match from a subscriber of its events', () => {
    const { host, join, run } = start(game);
    const guest = join(LINKS.reliable);
    host.match.event$.subscribe(({ status }) => status === 'confirmed' && host.match.end('over'));
    const outcome = record(guest.match.send('say', 'bye'));
    run(2000);
    expect([guest.results.values, outcome.pluck('status')]).toEqual([['over'], ['applied']]);
    expect(guest.told('said').at(-1)).toBe('confirmed 1');
  });

  it.each(['lossy', 'reliable'] as const)(
    'ends the replay of a guest that was ahead at its own last tick, on a %s link',
    (link) => {
      const { host, join, run } = start(game, { inputDelayTicks: 12 });
      const guest = join(LINKS[link]);
      run(2000);
      const outcome = record(host.match.send('say', 'too late'));
      run(100);
      host.isFrozen = true;
      run(400);
      expect(textsOf(guest, 0)).toEqual(['too late']);
      host.match.end();
      run(1000);
      expect(outcome.pluck('status')).toEqual(['refused']);
      expect(formatReplay(guest.match.replay())).toBe(formatReplay(host.match.replay()));
    },
  );

  it('refuses a profile that its own parser does not take', () => {
    const { join, run } = start(game);
    const guest = join({}, { game: { ...game, profile: undefined }, profile: 7 });
    run(500);
    expect(guest.states.error).toMatchObject({ fault: 'denied' });
  });

  it('alone may end, kick and lock, and bad arguments throw', () => {
    const { host, join } = start(game);
    const { match } = join();
    expect(() => match.end()).toThrow('match.end: only the host can do this');
    expect(() => match.kick(1)).toThrow('match.kick: only the host can do this');
    expect(() => (match.locked = true)).toThrow('match.locked: only the host can do this');
    expect(() => host.match.kick(0)).toThrow("seat must be a guest's seat, from 1 to 2, got 0");
    expect(() => host.match.end(() => 1)).toThrow('match.end: result must be plain data');
    expect(() => join({}, { profile: 7 })).toThrow('rollback: the profile was refused');
    expect(() => start(game, { settings: 7 })).toThrow('rollback: the settings were refused');
  });
});
