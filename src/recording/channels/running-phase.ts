import type { LoopRunner } from '../../loop/core';
import { FRAME_PHASES, type Stage, TICK_PHASES } from '../../loop/schedule';

/** The phase of the slot that is running, if any is. */
export function runningPhase({ game, real }: LoopRunner): Stage | undefined {
  const tickSlot = game.group.schedule.current ?? real.group.schedule.current;
  if (tickSlot) return TICK_PHASES[tickSlot.place.phase];
  const frameSlot = game.frameSchedule!.current;
  return frameSlot && FRAME_PHASES[frameSlot.place.phase];
}
