import { startLoop } from '../support/loops';

/** A loop with a step of 10 ms, and a stopwatch clock that moves only when `spend` is called. */
export function rig() {
  let time = 0;
  const spend = (ms: number) => void (time += ms);
  return { ...startLoop(), now: () => time, spend };
}
