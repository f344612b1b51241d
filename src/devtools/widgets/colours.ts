import { FRAME_PHASES, type Stage, TICK_PHASES } from '../../loop/schedule';
import { createElement } from './dom';

export const STAGES: readonly Stage[] = /* @__PURE__ */ (() => [
  'timers' as const,
  ...TICK_PHASES,
  ...FRAME_PHASES,
])();

export const STAGE_COLOURS: Readonly<Record<Stage | 'outside', string>> = {
  timers: '#c9b79c',
  input: '#ffe066',
  logic: '#ff9f43',
  physics: '#ff6b81',
  post: '#e08cff',
  blend: '#a3e36b',
  update: '#3ee0b0',
  late: '#5fd4ff',
  draw: '#6f8cff',
  outside: '#323a50',
};

export const COLOURS = {
  text: '#e8ecf6',
  rule: '#566180',
  marble: '#3ee0b0',
  error: '#ff8585',
  dim: '#9aa5c0',
  well: '#151b2b',
  accent: '#5fd4ff',
  selection: '#5fd4ff33',
  kept: '#2a9d80',
};

export function swatch(stage: Stage | 'outside'): HTMLElement {
  const element = createElement('i');
  element.style.background = STAGE_COLOURS[stage];
  return element;
}
