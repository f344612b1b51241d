import { distinctUntilChanged, map, of, type Observable } from 'rxjs';
import { createActions, createBus, hold, publishTo, withActions, type Held } from 'tickstream';
import { marbles, type MarbleContext } from 'tickstream/testing';
import { describe, it } from 'vitest';
import { arcade } from './rules/arcade';
import type { Arena, Events } from './rules/arena';
import { detectCollisions } from './rules/collisions';
import { controls, onlyPlayer } from './controls';
import { createEnemies, KINDS } from './rules/enemies';
import type { Enemy, Input, Kind } from './rules/entities';
import { createGems } from './rules/gems';
import { hitStop } from './rules/hit-stop';
import { ORIGIN } from './rules/plane';
import { createPlayer, START } from './rules/player';
import { createScore } from './rules/score';
import { createShots } from './rules/shots';
import { waves } from './rules/waves';
import { createWeapons } from './rules/weapons';

// Each rule is tested alone: the diagram plays the keyboard and the bus, and what the rule reads of
// other pipelines is a fixed value. A column is one tick, whose length `step` sets.

function arenaOf({ loop }: MarbleContext): Arena {
  return { world: loop.timeline('level'), bus: createBus<Events>() };
}
function inputOf({ loop, input$ }: MarbleContext): Held<Input> {
  const actions = createActions(loop, controls, { input: input$ });
  const pressed$ = loop.ticks({ phase: 'input' }).pipe(withActions(actions));
  return hold(pressed$.pipe(map(([, pressed]) => onlyPlayer(pressed))), arcade.input.neutral);
}
const fixed = <T>(value: T): Held<T> => hold(of(value), value);
const changes = <T, U>(source: Observable<T>, pick: (value: T) => U) =>
  source.pipe(map(pick), distinctUntilChanged());
const enemy = (kind: Kind, x = 5, id = 0): Enemy => {
  const { radius, health } = KINDS[kind];
  return { id, kind, radius, health, at: { x, y: 0 }, velocity: ORIGIN, arriving: 0 };
};
const gem = { id: 0, at: ORIGIN, velocity: ORIGIN, radius: 1, life: 1 };

describe('the gun', () => {
  const shots =
    (multiplier = 1) =>
    (test: MarbleContext) => {
      const score = fixed({ points: 0, gems: 0, multiplier });
      // The nearer enemy lies at an angle of 0, and the other behind the ship.
      const enemies = fixed([enemy('brute', -9), enemy('drone', 5)]);
      const { angle$ } = createWeapons(
        arenaOf(test),
        0,
        inputOf(test),
        fixed(START),
        enemies,
        score,
      );
      test.output('shots', angle$.pipe(map((a) => (a === 0 ? 'o' : a > 0 ? 'L' : 'R'))));
    };

  it('fires every 200 ms while held, however the frames fall', () =>
    marbles(
      `
      frames        fff----f---f-f-f
      ticks         -ttttttttttttttt
      key Space     -v=========^----
      output shots  -o---o---o------
      `,
      shots(),
      { step: 50 },
    ));

  it('fires for the shortest tap, but no faster for many', () =>
    marbles(
      `
      key Space     -x-x--x-x-x-
      output shots  -o----o---o-
      `,
      shots(),
      { step: 50 },
    ));

  it('does not reload in a pause', () =>
    marbles(
      `
      key Space     -v==========
      pause level   --=====-----
      output shots  -o--------o-
      `,
      shots(),
      { step: 50 },
    ));

  it('widens with the multiplier', () =>
    marbles(
      `
      key Space     -x-
      output shots  -R-
                     o
                     L
      `,
      shots(6),
      { step: 50 },
    ));
});

describe('the player', () => {
  it('loses a life when hurt, and is then shielded for 1.5 s', () =>
    marbles(
      `
      source hurt    --h-------h-
      output lives   3-2-------1-
      output shield  0-1-----0-1-
      `,
      (test) => {
        const arena = arenaOf(test);
        test.inTicks('hurt', { h: START }).pipe(publishTo(arena.bus, 'hurt')).subscribe();
        const player = createPlayer(arena, 0, inputOf(test));
        test.output(
          'lives',
          changes(player, ({ lives }) => lives),
        );
        test.output(
          'shield',
          changes(player, ({ shield }) => Number(shield > 0)),
        );
      },
      { step: 250 },
    ));

  it('is slower while it fires', () =>
    marbles(
      `
      key KeyD      -v==^--
      key Space     --v^---
      output speed  0F6F0--
      `,
      (test) => {
        const speed$ = changes(createPlayer(arenaOf(test), 0, inputOf(test)), ({ velocity }) =>
          Math.round(velocity.x),
        );
        test.output('speed', speed$, { F: 10 });
      },
      { step: 500 },
    ));
});

describe('collisions', () => {
  /** An enemy three units away, a shot at it for each mark of `fire`, and the real pipelines. */
  const duel = (kind: Kind) => (test: MarbleContext) => {
    const arena = arenaOf(test);
    const { bus } = arena;
    const players = fixed([START]);
    const enemies = createEnemies(arena, players);
    const shots = createShots(arena);
    test
      .inTicks('fire', { f: { at: ORIGIN, angle: 0 } })
      .pipe(publishTo(bus, 'fire'))
      .subscribe();
    const gems = createGems(arena, players);
    detectCollisions(arena, { players, enemies, shots, gems });
    bus.publish('spawn', { kind, at: { x: 3, y: 0 } });

    test.output(
      'enemies',
      changes(enemies, ({ length }) => length),
    );
    test.output(
      'shots',
      changes(shots, ({ length }) => length),
    );
    test.output('kill', bus.on('kill'), () => 'k');
  };

  it('spend one shot on a drone, and let the next fly on', () =>
    marbles(
      `
      source fire     ---------------f------
                                     f
      output shots    0--------------2-1----
      output kill     ----------------k-----
      output enemies  01---------------0----
      `,
      duel('drone'),
      { step: 50 },
    ));

  it('spare an enemy that is still arriving', () =>
    marbles(
      `
      source fire     --f---------
      output shots    0-1------0--
      output kill     ------------
      output enemies  01----------
      `,
      duel('drone'),
      { step: 50 },
    ));

  it('break a brute into three drones with the seventh shot', () =>
    marbles(
      `
      source fire     ---------------fffffff----
      output shots    0--------------12-----1-0-
      output kill     -----------------------k--
      output enemies  01----------------------3-
      `,
      duel('brute'),
      { step: 50 },
    ));
});

it('scores kills times the multiplier, which five gems raise and a lost life resets', () =>
  marbles(
    `
    source kill    -d------d---d
    source pickup  --ggggg------
    source hurt    ----------h--
    output tens    01------3---4
    output times   1-----2---1--
    `,
    (test) => {
      const arena = arenaOf(test);
      const { inTicks, output } = test;
      inTicks('kill', { d: enemy('drone') })
        .pipe(publishTo(arena.bus, 'kill'))
        .subscribe();
      inTicks('pickup', { g: gem }).pipe(publishTo(arena.bus, 'pickup')).subscribe();
      inTicks('hurt', { h: START }).pipe(publishTo(arena.bus, 'hurt')).subscribe();
      const score = createScore(arena);
      output(
        'tens',
        changes(score, ({ points }) => points / 10),
      );
      output(
        'times',
        changes(score, ({ multiplier }) => multiplier),
      );
    },
  ));

it('takes 70 ms out of the level for a brute, and nothing for a drone', () =>
  marbles(
    `
    frames        f--f-------f
    source kill   -d-b--------
    output delta  -FFF000hFFFF
    `,
    (test) => {
      const arena = arenaOf(test);
      const kill$ = test.inTicks('kill', { d: enemy('drone'), b: enemy('brute') });
      kill$.pipe(publishTo(arena.bus, 'kill')).subscribe();
      hitStop(arena).subscribe();
      const delta$ = arena.world.tick$.pipe(map(({ delta }) => Math.round(delta)));
      test.output('delta', delta$, { F: 20, h: 10 });
    },
    { step: 20 },
  ));

it('sends a wave every 10 s of the level’s time', () =>
  marbles(
    `
    pause level  ------------===----------
    output wave  -1---------2------------3
    `,
    (test) => {
      const arena = arenaOf(test);
      test.output('wave', arena.bus.on('wave'));
      waves(arena, () => 1).subscribe();
    },
    { step: 1000 },
  ));
