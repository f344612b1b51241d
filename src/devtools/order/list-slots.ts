import { type Loop, requireLoop } from '../../loop/core';
import {
  type Entry,
  FRAME_PHASES,
  type FramePhase,
  TICK_PHASES,
  type TickPhase,
} from '../../loop/schedule';

/** One subscription to a tick or a frame. */
export interface SlotInfo {
  readonly name: string | undefined;
  readonly phase: TickPhase | FramePhase;
  /** The name of the slot's timeline. The loop's own name is 'loop', and real time's is 'real'. */
  readonly timeline: string;
  /** Which of the loop's three orders the slot is in. `after` and `before` work within one. */
  readonly runsOn: 'real ticks' | 'ticks' | 'frames';
  /** The names in the slot's `after` and `before` that no slot in that order has at present. */
  readonly unmatched: readonly string[];
}

/**
 * Lists a loop's slots in the order in which a frame runs them: real time's ticks, the game's
 * ticks, and then the frame's own slots. A match is one slot, named 'simulation'.
 *
 * @example
 * console.table(listSlots(loop));
 */
export function listSlots(loop: Loop): SlotInfo[] {
  const { game, real } = requireLoop('listSlots', loop);
  return [
    ...describeSlots('real ticks', real.group.schedule.entries()),
    ...describeSlots('ticks', game.group.schedule.entries()),
    ...describeSlots('frames', game.frameSchedule!.entries()),
  ];
}

/** Describes all the slots of one order. */
export function describeSlots(runsOn: SlotInfo['runsOn'], slots: readonly Entry[]): SlotInfo[] {
  const phases = runsOn === 'frames' ? FRAME_PHASES : TICK_PHASES;
  const names = new Set(slots.map(({ place }) => place.name));
  return slots.map(({ place: { name, phase, after, before }, channel }) => ({
    name,
    phase: phases[phase]!,
    timeline: channel.owner.name,
    runsOn,
    unmatched: [...after, ...before].filter((other) => !names.has(other)),
  }));
}
