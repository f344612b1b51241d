import type { LoopRunner } from '../../loop/core';
import {
  FRAME_PHASES,
  type ResolvedSlot,
  type Schedule,
  type Stage,
  TICK_PHASES,
} from '../../loop/schedule';

export interface ListedSlot {
  /** What the slot runs on. 'rules' is a system: a slot inside a match. */
  readonly order: 'real ticks' | 'ticks' | 'frames' | 'rules';
  readonly name: string | undefined;
  readonly stage: Stage;
  /** The names in the slot's `after` and `before` that match no slot of the same schedule. */
  readonly unmatched: readonly string[];
}

/** A loop's slots in running order. */
export function listSlots({ game, real }: LoopRunner): ListedSlot[] {
  return [
    ...list('real ticks', real.group.schedule, TICK_PHASES),
    ...list('ticks', game.group.schedule, TICK_PHASES),
    ...list('frames', game.frameSchedule!, FRAME_PHASES),
  ];
}

function list<T>(
  order: ListedSlot['order'],
  slots: Schedule<T>,
  phases: readonly Stage[],
): ListedSlot[] {
  const resolved: ResolvedSlot[] = slots.entries().map(({ place }) => place);
  const names = new Set(resolved.map(({ name }) => name));
  return resolved.map(({ name, phase, after, before }) => ({
    order,
    name,
    stage: phases[phase]!,
    unmatched: [...after, ...before].filter((other) => !names.has(other)),
  }));
}
