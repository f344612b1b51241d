import { fixed, fixedVec3 } from 'tickstream/math';
import { host, predict } from 'tickstream/net';
import { syncTest } from 'tickstream/sim';
import { createLoop } from 'tickstream';
import { createNetwork } from 'tickstream/testing';
import { map, Observable } from 'rxjs';
import { describe, expect, it, onTestFinished } from 'vitest';
import { createBall, roll } from '../../demos/arena-online/rules/ball';
import { game } from '../../demos/arena-online/rules/game';
import { MAP_NAMES, MAPS } from '../../demos/arena-online/rules/maps';
import { isFinished, resultOf } from '../../demos/arena-online/rules/result';
import type { State } from '../../demos/arena-online/rules/state';
import { createPlayer } from '../../demos/arena/rules/fight';
import { SPAWNS } from '../../demos/arena/rules/map';
import { groundAt } from '../../demos/arena/rules/movement';
import type { Input } from '../../demos/arena/rules/state';
import { record } from '../support/loops';

const idle: Input = { move: { x: 0, y: 0 }, aim: 0, jump: false, fire: false };

/** A room of the game on a simulated network, with 50 ms each way. */
function startRoom(kills = 5) {
  const network = createNetwork({ seed: 1 });
  const startLoop = (fps: number) => {
    const loop = createLoop({ clock: network.clock(fps), hz: game.hz });
    onTestFinished(() => loop.dispose());
    loop.start();
    return loop;
  };
  const room = host(game, { loop: startLoop(60), seed: 1, settings: { kills } });
  const states = record(room.state$);

  function join(name?: string, fps = 60) {
    const [loop, route] = [startLoop(fps), network.route({ latency: 50 })];
    const server = route.to((far) => room.accept(far));
    const match = predict(game, { loop, server, profile: name ? { name } : undefined });
    const player = { match, route, input: idle, seen: (): State => seen.values.at(-1)!.current };
    const seen = record(
      loop.tick$.pipe(
        map(() => player.input),
        match.run,
      ),
    );
    network.run(800);
    return player;
  }
  /** Waits for the answer to a command. */
  function outcomeOf<T>(outcome$: Observable<T>): T | undefined {
    const outcomes = record(outcome$);
    network.run(400);
    return outcomes.values[0];
  }
  return { network, join, outcomeOf, now: (): State => states.values.at(-1)!.current };
}

describe('arena-online: the lobby', () => {
  it('names a player from the profile, or by the seat, until they rename themselves', () => {
    const { join, now, outcomeOf } = startRoom();
    const [ada, other] = [join('Ada'), join()];
    const names = (state: State) => state.members.map((member) => member?.name);
    expect(names(now())).toEqual(['Ada', 'Player 2', undefined, undefined]);

    expect(outcomeOf(other.match.send('rename', ' <b>\n\0Bo '))).toMatchObject({
      status: 'applied',
    });
    expect(names(ada.seen())).toEqual(['Ada', '<b> Bo', undefined, undefined]);
    for (const bad of [' ', 'x'.repeat(17)]) {
      expect(outcomeOf(other.match.send('rename', bad))).toEqual({
        status: 'refused',
        reason: expect.stringContaining('A name has from 1 to 16 characters.'),
      });
    }
  });

  it('starts when all are ready for the same map, and then takes only chat', () => {
    const { network, join, now, outcomeOf } = startRoom();
    const [ada, bo] = [join('Ada'), join('Bo')];
    outcomeOf(ada.match.send('ready', true));
    outcomeOf(bo.match.send('pickMap', 'yard'));
    outcomeOf(bo.match.send('ready', true));
    expect(now()).toMatchObject({ phase: 'lobby', map: 'yard' });

    outcomeOf(ada.match.send('ready', true));
    expect(now().phase).toBe('countdown');
    network.run(3000);
    expect(now().phase).toBe('fight');
    expect(outcomeOf(bo.match.send('pickMap', 'alleys'))).toEqual({
      status: 'refused',
      reason: 'The match has begun.',
    });
    outcomeOf(bo.match.send('say', 'go'));
    expect(ada.seen()).toMatchObject({ map: 'yard', chat: [{ seat: 1, name: 'Bo', text: 'go' }] });
  });

  it('does not wait for a player whose connection is lost', () => {
    const { network, join, now, outcomeOf } = startRoom();
    const [ada, bo] = [join('Ada'), join('Bo')];
    outcomeOf(ada.match.send('ready', true));
    bo.route.set({ loss: 1 });
    network.run(6000);
    expect(now()).toMatchObject({
      phase: 'countdown',
      members: [{}, { isConnected: false }, null, null],
    });
  });

  it('shows a speaker their line at once, and a newcomer the last twelve', () => {
    const { network, join } = startRoom();
    const ada = join('Ada');
    const lines = Array.from({ length: 15 }, (_, index) => `line ${index}`);
    for (const line of lines) ada.match.send('say', line);
    network.run(40);
    for (const player of [() => ada, () => join('Bo')]) {
      expect(
        player()
          .seen()
          .chat.map(({ text }) => text),
      ).toEqual(lines.slice(-12));
    }
  });
});

describe.each(MAP_NAMES)('arena-online: the map %s', (name) => {
  it('has the corners and the ball on its floor, and keeps a pushed ball there', () => {
    const ball = createBall();
    for (const spot of SPAWNS) expect(groundAt(spot, MAPS[name])).toBe(0);
    for (let push = 0; push < 20; push++) {
      const angle = fixed.from(push * 0.7);
      const start = ball.position;
      const position = fixedVec3.add(start, {
        x: fixed.cos(angle),
        y: fixed.ZERO,
        z: fixed.sin(angle),
      });
      roll(ball, [{ ...createPlayer(push % 4), position }], MAPS[name]);
      expect(ball.velocity).not.toEqual(fixedVec3.ZERO);
      for (let tick = 0; tick < 200; tick++) {
        roll(ball, [], MAPS[name]);
        if (groundAt(ball.position, MAPS[name]) !== 0) expect.fail(`in a block at push ${push}`);
      }
      expect(ball.velocity).toEqual(fixedVec3.ZERO);
    }
  });

  it('is played to a result', () => {
    const { network, join, now } = startRoom(1);
    const ada = join('Ada');
    ada.match.send('pickMap', name);
    ada.match.send('ready', true);
    for (let second = 0; second < 90 && !isFinished(now()); second++) network.run(1000);
    const result = resultOf(now());
    expect(isFinished(now())).toBe(true);
    expect(result[0]).toMatchObject({ name: null, kills: 1 });
    expect(result).toContainEqual(expect.objectContaining({ seat: 0, name: 'Ada', kills: 0 }));
  });
});

describe('arena-online: the sync test', () => {
  const profiles = [{ name: 'Ada' }, { name: '<b>Bo</b>' }];

  it('passes in the lobby, with every command', () => {
    const commands = { say: ['hi'], rename: ['Cy'], pickMap: MAP_NAMES, ready: [true, false] };
    expect(syncTest(game, { ticks: 200, profiles, commands }).warnings).toEqual([]);
  });

  it('passes from the lobby to the end of a fight, in which the ball is pushed', () => {
    const seen = new Set<string>();
    const watched: typeof game = {
      ...game,
      step(...args) {
        const state = game.step(...args);
        seen.add(state.phase).add(state.ball.velocity.x === 0 ? 'rest' : 'roll');
        return state;
      },
    };
    const { warnings } = syncTest(watched, {
      ticks: 700,
      rollbackTicks: 2,
      settings: { kills: 1 },
      profiles,
      commands: { say: ['hi'], rename: ['Cy'], pickMap: ['yard'], ready: [true] },
      // One player walks across the yard, and bots have the other seats.
      inputs: (_, seat) => (seat === 0 ? { ...idle, move: { x: 1, y: 1 } } : undefined),
    });
    expect(warnings).toEqual([]);
    expect([...seen].sort()).toEqual(['countdown', 'fight', 'lobby', 'over', 'rest', 'roll']);
  });
});
