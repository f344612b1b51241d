import * as R from 'tickstream/rules';
import {
  defineSimulation,
  field,
  inputLayout,
  type Entity,
  formatReplay,
  parseReplay,
  verifyReplay,
} from 'tickstream/sim';
import { describe, expect, it } from 'vitest';
import { record } from '../../support/loops';
import { distance, find, LINK, startMatch } from '../match-rig';
import { startPeers } from '../peer-rig';
import {
  BALL_SPEED,
  COIN_X,
  HZ,
  LIFT_SPEED,
  playground,
  type PlaygroundOptions,
  WALK_SPEED,
} from './playground';

const RIGHT = { walk: { x: 1, y: 0 } };
const FRAME_RATES = [30, 60, 144];
type Frame = readonly Entity[];

/** Two players, in seats 0 and 1, whose clocks and delays have settled. */
function start(options: PlaygroundOptions, fps = 60) {
  const match = startMatch(playground(options), { record: true });
  const first = match.join({ fps });
  match.run(500);
  const second = match.join({ fps });
  match.run(3000);
  first.frames.length = second.frames.length = 0;
  return { ...match, first, second };
}

/** Where seat 0's player is drawn, in the frame of the drawn lift. */
function placeOnLift(frame: Frame) {
  const { position, rotation } = find(frame, 'lift')!.pose;
  const { x, y, z } = find(frame, 0)!.pose.position;
  return local({ x, y: y - position.y, z }, 2 * Math.atan2(rotation!.y, rotation!.w));
}

function local({ x, y, z }: { x: number; y: number; z: number }, angle: number) {
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  return { pose: { position: { x: x * cos - z * sin, y, z: x * sin + z * cos } } };
}

/** The furthest that each client draws a rider from its true place on the lift. */
function gapsFromLift(options: PlaygroundOptions, fps = 60) {
  const { first, second, run, state } = start(options, fps);
  first.control = () => ({ ride: true });
  run(1000);
  first.frames.length = second.frames.length = 0;
  run(1000);
  const { players, liftY, angle } = state();
  const truth = local({ ...players[0]!, y: players[0]!.y - liftY }, angle);
  return [first, second].map(({ frames }) =>
    Math.max(...frames.map((frame) => distance(placeOnLift(frame), truth))),
  );
}

/** How far an entity moves from each frame to the next. */
function strides(frames: readonly Frame[], id: Entity['id']): number[] {
  return frames.slice(1).map((frame, i) => distance(find(frame, id)!, find(frames[i]!, id)!));
}

describe('a rider, on a link of 150 ms', () => {
  it('is drawn off a lift that it does not name', () => {
    const [own] = gapsFromLift({});
    expect(own).toBeCloseTo(0.67, 1);
  });

  const mixes: PlaygroundOptions['predicted'][] = [[], ['lift'], ['player'], ['lift', 'player']];
  it.each(mixes.flatMap((predicted, i) => [0, 2].map((turnRate) => ({ predicted, turnRate, i }))))(
    'is drawn on its lift by every client: predicted $predicted, turning at $turnRate',
    ({ predicted = [], turnRate, i }) => {
      const gaps = gapsFromLift({ hasParents: true, predicted, turnRate }, FRAME_RATES[i % 3]);
      expect(Math.max(...gaps)).toBeLessThan(1e-3);
    },
  );

  it.each(FRAME_RATES.flatMap((fps) => mixes.slice(0, 2).map((predicted) => ({ fps, predicted }))))(
    'steps on and off with no pop: predicted $predicted, at $fps fps',
    ({ predicted = [], fps }) => {
      const { first, second, run } = start({ hasParents: true, predicted, turnRate: 1 }, fps);
      first.control = () => ({ ride: true });
      run(1000);
      first.control = () => ({ walk: { x: 0, y: 1 } });
      run(1000);

      // To change moments, a rider may at most double the speed of the point that it stands on.
      const speed = Math.hypot(LIFT_SPEED, 2);
      for (const { frames } of [first, second]) {
        expect(Math.max(...strides(frames, 0))).toBeLessThan((2.2 * speed) / fps);
        const heights = frames.map((frame) => find(frame, 0)!.pose.position.y);
        expect(heights.at(-1)).toBeCloseTo(first.state().players[0]!.y, 6);
        if (frames === second.frames && predicted.length) continue;
        const falls = heights.slice(1).map((y, i) => heights[i]! - y);
        expect(Math.max(...falls)).toBeLessThan(0.3 / fps);
      }
    },
  );

  it.each(mixes.slice(0, 2).map((predicted) => ({ predicted })))(
    'stays on a lift that was mispredicted: predicted $predicted',
    ({ predicted = [] }) => {
      const { first, second, run } = start({ hasParents: true, predicted });
      first.control = () => ({ ride: true });
      run(1000);
      const place = placeOnLift(first.frames.at(-1)!);
      first.frames.length = 0;
      const presses = [{ jerk: true }];
      second.control = () => presses.pop() ?? {};
      run(1000);
      const gaps = first.frames.map((frame) => distance(placeOnLift(frame), place));
      expect(Math.max(...strides(first.frames, 'lift'))).toBeGreaterThan(0.15);
      expect(Math.max(...gaps)).toBeLessThan(1e-6);
    },
  );

  it('stays on a lift that a rollback turns', () => {
    const game = playground({ hasParents: true });
    const { host, join, run } = startPeers(game);
    const guest = join(LINK);
    host.play = () => ({ ...game.input.neutral, ride: true });
    const drawn = record(host.match.entities$);
    run(3000);
    const place = placeOnLift(drawn.values.at(-1)!);
    drawn.values.length = 0;
    guest.press({ ...game.input.neutral, jerk: true });
    run(1000);
    expect(Math.max(...strides(drawn.values, 0))).toBeGreaterThan(0.15);
    const gaps = drawn.values.map((frame) => distance(placeOnLift(frame), place));
    expect(Math.max(...gaps)).toBeLessThan(1e-6);
  });

  it('is drawn on its lift by a spectator, who predicts nothing', () => {
    const game = playground({ hasParents: true, predicted: ['lift'], turnRate: 2 });
    const { join, run, state } = startMatch(game, { spectators: 1 });
    const [player, spectator] = [join(), join({ spectate: true })];
    player.control = () => ({ ride: true });
    run(2000);
    const [seen, own] = [spectator, player].map(({ frames }) => placeOnLift(frames.at(-1)!));
    expect(distance(seen!, own!)).toBeLessThan(1e-3);
    expect(spectator.drawn('lift')!.pose.position.y).toBeLessThan(state().liftY);
  });

  it('leaves its lift at once when it teleports', () => {
    const { first, run } = start({ hasParents: true });
    first.control = () => ({ ride: true });
    run(1000);
    const presses = [{ respawn: true }];
    first.control = () => presses.pop() ?? {};
    run(60);
    expect(first.drawn(0)!.pose.position.y).toBe(0);
  });
});

describe('an entity that is marked predicted', () => {
  /** How far the drawn ball is from where the prediction has it, at the moment that is drawn. */
  function ballGap(predicted: PlaygroundOptions['predicted'] = []): number {
    const { first, run } = start({ predicted });
    first.control = () => ({ ride: true });
    run(500);
    // The player's height tells the moment of the prediction that the frame drew.
    const { ballX, players } = first.state();
    const secondsAgo = (players[0]!.y - first.drawn(0)!.pose.position.y) / LIFT_SPEED;
    return Math.abs(ballX - BALL_SPEED * secondsAgo - first.drawn('ball')!.pose.position.x);
  }

  /** For how long the coin is still drawn after the drawn player has reached it. */
  function coinMs(predicted: PlaygroundOptions['predicted'] = []): number {
    const { first, run } = start({ predicted });
    first.control = () => RIGHT;
    run(3000);
    const isDrawn = first.frames.map((frame) => !!find(frame, 'coin'));
    expect(isDrawn.lastIndexOf(true) + 1).toBe(isDrawn.indexOf(false));
    const reached = first.frames.findIndex((frame) => find(frame, 0)!.pose.position.x >= COIN_X);
    return ((isDrawn.indexOf(false) - reached) * 1000) / 60;
  }

  it('is drawn where the player would hit it', () => {
    expect(ballGap()).toBeCloseTo(1.33, 1);
    expect(ballGap(['ball'])).toBeLessThan(1e-6);
  });

  it('vanishes as the player collects it', () => {
    expect(coinMs()).toBeGreaterThan(280);
    expect(Math.abs(coinMs(['coin']))).toBeLessThan(17);
  });

  it('is drawn once, and from snapshots while prediction is off', () => {
    const { first, run, state } = start({ predicted: ['ball', 'coin', 'lift', 'player'] });
    run(100);
    expect(first.frames.every((frame) => frame.length === 5)).toBe(true);
    expect(first.drawn('ball')!.pose.position.x).toBeGreaterThan(state().ballX);
    first.match.prediction = false;
    run(100);
    expect(first.drawn('ball')!.pose.position.x).toBeLessThan(state().ballX);
  });
});

describe('another player', () => {
  /** How far behind their own picture a walking player is drawn by the other client. */
  function gapBetweenPictures(options: PlaygroundOptions) {
    const { first, second, run } = start(options);
    first.control = () => RIGHT;
    run(1500);
    return distance(first.drawn(0)!, second.drawn(0)!);
  }

  it('is predicted from their last input, if the game reveals it', () => {
    expect(gapBetweenPictures({})).toBeGreaterThan(1.2);
    expect(gapBetweenPictures({ predicted: ['player'] })).toBeGreaterThan(0.8);
    const gap = gapBetweenPictures({ predicted: ['player'], revealsInput: true });
    expect(gap).toBeLessThan(0.01);
  });

  it('is predicted by their own pipelines too', () => {
    const { join, run } = startMatch(
      defineSimulation({
        id: 'race',
        version: 1,
        hz: HZ,
        seats: 2,
        input: inputLayout({ run: field.held() }),
        create: () => ({ x: [0, 0] }),
        seatRules: (game, seat) =>
          game.input$(seat).pipe(
            R.scan((x, { run }) => x + (run ? WALK_SPEED / HZ : 0), 0),
            R.tap((x) => (game.state.x[seat] = x)),
          ),
        revealInput: (input) => input,
        entities: (state) =>
          state.x.map((x, id) => {
            return { id, owner: id, predicted: true, pose: { position: { x, y: 0, z: 0 } } };
          }),
      }),
    );
    const [first, second] = [join(), join()];
    first.control = () => ({ run: true });
    run(4000);
    expect(first.drawn(0)!.pose.position.x).toBeGreaterThan(10);
    expect(distance(first.drawn(0)!, second.drawn(0)!)).toBeLessThan(WALK_SPEED / HZ);
  });

  /** The bytes that seat 1 is sent, while seat 0 walks off and then holds that input. */
  function bytesSeen(options: PlaygroundOptions, input: object) {
    const { first, second, run } = start(options);
    first.control = () => RIGHT;
    run(1000);
    first.control = () => input;
    run(1000);
    // The earlier messages hold a random token.
    return Buffer.concat(second.received.slice(-50)).toString('hex');
  }

  it.each([
    ['without revealInput', {}, 'aimY', false],
    ['for a field that revealInput leaves out', { revealsInput: true }, 'aimX', false],
    ['while the view hides them', { revealsInput: true, sight: 3 }, 'aimY', false],
    ['but in sight', { revealsInput: true, sight: 30 }, 'aimY', true],
  ])('gives away no input %s', (_, options, name, isRevealed) => {
    const [one, other] = [7, 9].map((value) => bytesSeen(options, { [name]: value }));
    expect(one !== other).toBe(isRevealed);
  });

  it('ends the room with a clear error if revealInput returns an unknown field', () => {
    const { join, run, states } = startMatch({
      ...playground(),
      revealInput: () => ({ wlak: true }) as never,
    });
    join();
    run(1000);
    expect(String(states.error)).toMatch(/host: each key that revealInput returns .*wlak/);
  });
});

describe('a lag-compensated ray', () => {
  const cases: [string, PlaygroundOptions, Entity['id']][] = [
    ['a predicted ball', { predicted: ['ball'] }, 'ball'],
    ['an interpolated ball, beside predicted entities', { predicted: ['coin'] }, 'ball'],
    ['a predicted player', { predicted: ['player'], revealsInput: true, turnRate: 1 }, 0],
    ['a rider on a predicted lift', { predicted: ['lift'], hasParents: true, turnRate: 2 }, 0],
    ['a predicted rider on an interpolated lift', { predicted: ['player'], hasParents: true }, 0],
    ['an interpolated rider on a turning lift', { hasParents: true, turnRate: 6 }, 0],
  ];

  it.each(cases.map((each, i) => [...each, FRAME_RATES[i % 3]!] as const))(
    'meets %s within 5 mm of where the shooter saw it (%#)',
    (_, options, target, fps) => {
      const { first, second, run, events, room } = start(options, fps);
      const predictions = record(second.match.event$);
      first.control = () => ({ ride: true });
      run(1500);
      let ticks = 0;
      second.control = () => {
        const { x, y } = second.drawn(target)!.pose.position;
        return ++ticks % 7 === 0 && ticks <= 70
          ? { fire: true, aimX: Math.round(x * 1000), aimY: Math.round(y * 1000) }
          : {};
      };
      run(2000);

      for (const { values } of [events, predictions]) {
        const shots = values.filter(({ status }) => status === 'predicted');
        expect(shots.map(({ event }) => (event as { hit?: unknown }).hit)).toEqual(
          Array(10).fill(target),
        );
      }
      const game = playground(options);
      const replay = parseReplay(game, formatReplay(room.replay()));
      expect(verifyReplay(game, replay).mismatch).toBeUndefined();
    },
  );
});
