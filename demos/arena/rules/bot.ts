// A bot runs inside `step`, on the context's generator, so replays and peers need none of its input.
import { fixed, fixedVec3, type Fixed, type FixedVec3, type Random } from 'tickstream/math';
import type { Context } from 'tickstream/sim';
import { LAYERS } from './bodies';
import { muzzleOf } from './combat';
import { type ArenaMap, REACH } from './map';
import { approach, groundAt } from './movement';
import { type ArenaEvent, type Input, isAlive, type Plan, type Player, type State } from './state';

// It is beatable because it turns slowly, aims a little off, and hesitates.
const TURN = fixed.from(0.05);
const WORST_ERROR = fixed.from(0.2);
const TICKS_TO_FIRE = 14;
const TICKS_TO_JUMP = 200;
const NEAR = fixed.from(0.5);

/** The input that a bot gives in this tick. It wanders, and shoots at the nearest whom it sees. */
export function think(
  state: State,
  bot: Player,
  context: Context<ArenaEvent>,
  map: ArenaMap,
): Input {
  const { random } = context;
  const oneIn = (count: number): boolean => random.int(1, count) === 1;
  if (--bot.plan.ticksLeft <= 0 || fixedVec3.distance(bot.position, bot.plan.goal) < NEAR) {
    bot.plan = makePlan(random);
  }

  const way = fixedVec3.sub(bot.plan.goal, bot.position);
  const ahead = groundAt(fixedVec3.add(bot.position, fixedVec3.normalize(way)), map);
  const isAtStep = ahead > bot.position.y && ahead < fixed.ONE;

  const target = findTarget(state, bot, context);
  const look = target ? fixedVec3.sub(target.position, bot.position) : way;
  const offset = shortWay(bot.aim, fixed.add(fixed.atan2(look.z, look.x), bot.plan.error));
  return {
    move: { x: sign(way.x), y: sign(way.z) },
    aim: fixed.toNumber(
      fixed.add(shortWay(fixed.ZERO, bot.aim), approach(fixed.ZERO, offset, TURN)),
    ),
    jump: isAtStep || oneIn(TICKS_TO_JUMP),
    fire: target !== undefined && fixed.abs(offset) <= TURN && oneIn(TICKS_TO_FIRE),
  };
}

function makePlan(random: Random): Plan {
  const within = (most: Fixed): Fixed => random.fixed(fixed.neg(most), most);
  const reach = fixed.from(REACH - 1);
  const goal: FixedVec3 = { x: within(reach), y: fixed.ZERO, z: within(reach) };
  return { ticksLeft: random.int(30, 90), goal, error: within(WORST_ERROR) };
}

function findTarget(state: State, bot: Player, context: Context<ArenaEvent>): Player | undefined {
  const range = (other: Player): Fixed => fixedVec3.distance(bot.position, other.position);
  const isInSight = (other: Player): boolean =>
    !context.raycast({
      origin: muzzleOf(bot),
      direction: fixedVec3.toVec3(fixedVec3.sub(other.position, bot.position)),
      distance: fixed.toNumber(range(other)),
      mask: LAYERS.blocks,
    });
  return state.players
    .filter((other) => isAlive(other) && range(other) > 0)
    .sort((a, b) => range(a) - range(b))
    .find(isInSight);
}

/** The turn from one angle to another, from -π to π. */
function shortWay(from: Fixed, to: Fixed): Fixed {
  const turn = fixed.sub(to, from);
  return fixed.atan2(fixed.sin(turn), fixed.cos(turn));
}

/** 0 for a short way, so that the bot does not tremble round its goal. */
function sign(way: Fixed): number {
  return Math.abs(way) < NEAR / 2 ? 0 : Math.sign(way);
}
