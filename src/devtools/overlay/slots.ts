import { type Loop, loopOf } from '../../loop/core';
import type { FrameCost, SlotCost } from '../stats';
import { make, section, setText } from './dom';
import { type ListedSlot, listSlots } from './list-slots';
import { clip } from './preview';
import { swatch } from './style';

const MAX_ROWS = 100;
const MAX_UNMATCHED = 5;

/** Neighbouring slots that are alike. */
interface Run extends ListedSlot {
  count: number;
  /** Unset where an earlier run has the time of this name and phase. */
  cost: number | undefined;
}

export interface SlotView {
  readonly element: HTMLElement;
  add(cost: FrameCost): void;
  refresh(): void;
}

const keyOf = ({ stage, name = '' }: Pick<SlotCost, 'stage' | 'name'>): string =>
  `${stage} ${name}`;

/** The slots in running order, with their mean cost a frame since the refresh before. */
export function slotView(loop: Loop, target: number): SlotView {
  const titles = ['slot', 'runs on', 'phase', 'ms/frame'];
  const head = make('tr', {}, ...titles.map((title) => make('th', { scope: 'col' }, title)));
  const body = make('tbody');
  const note = make('p', { class: 'dim' });
  let totals = new Map<string, number>();
  let means = new Map<string, number>();
  let frames = 0;

  return {
    element: section('Slots', make('table', {}, make('thead', {}, head), body), note),
    add({ slots }): void {
      frames++;
      for (const slot of slots) totals.set(keyOf(slot), (totals.get(keyOf(slot)) ?? 0) + slot.work);
    },
    refresh(): void {
      if (frames) {
        for (const [key, total] of totals) totals.set(key, total / frames);
        [means, totals, frames] = [totals, new Map<string, number>(), 0];
      }
      const timers = { order: 'ticks', name: 'timers', stage: 'timers', unmatched: [] } as const;
      const slots = listSlots(loopOf(loop));
      const firstTick = slots.findIndex(({ order }) => order !== 'real ticks');
      if (means.has(keyOf(timers))) slots.splice(Math.max(0, firstTick), 0, timers);
      const runs = toRuns(slots, means);
      const shown = mostTelling(runs);
      body.replaceChildren(...shown.map((run) => toRow(run, target)));
      const left = runs.length - shown.length;
      setText(note, left ? `${left} cheaper rows not shown` : '');
    },
  };
}

function toRuns(slots: readonly ListedSlot[], means: ReadonlyMap<string, number>): Run[] {
  const runs: Run[] = [];
  const costed = new Set<string>();
  for (const slot of slots) {
    const { order, name, stage, unmatched } = slot;
    const last = runs.at(-1);
    const isAlike = last?.order === order && last.name === name && last.stage === stage;
    if (isAlike && last.unmatched.join() === unmatched.join()) {
      last.count++;
      continue;
    }
    const key = keyOf(slot);
    const cost = costed.has(key) ? undefined : (means.get(key) ?? 0);
    costed.add(key);
    runs.push({ order, name, stage, unmatched, count: 1, cost });
  }
  return runs;
}

/** Of too long a list, the costliest and those with unmatched names, still in running order. */
function mostTelling(runs: readonly Run[]): readonly Run[] {
  if (runs.length <= MAX_ROWS) return runs;
  const kept = new Set(runs.filter(({ unmatched }) => unmatched.length).slice(0, MAX_ROWS / 2));
  for (const run of [...runs].sort((a, b) => (b.cost ?? 0) - (a.cost ?? 0))) {
    if (kept.add(run).size >= MAX_ROWS) break;
  }
  return runs.filter((run) => kept.has(run));
}

function toRow({ order, name, stage, unmatched, count, cost }: Run, target: number): HTMLElement {
  const label = clip(name ?? '(unnamed)') + (count > 1 ? ` ×${count}` : '');
  const title = make('td', name ? {} : { class: 'dim' }, label);
  if (unmatched.length) {
    const names = unmatched.slice(0, MAX_UNMATCHED).map((other) => `"${clip(other)}"`);
    if (unmatched.length > MAX_UNMATCHED) names.push('…');
    title.append(make('div', { class: 'error' }, `no slot named ${names.join(', ')}`));
  }
  return make(
    'tr',
    (cost ?? 0) > target / 4 ? { class: 'slow' } : {},
    title,
    make('td', { class: 'dim' }, order),
    make('td', { class: 'dim' }, swatch(stage), stage),
    make('td', {}, cost?.toFixed(2) ?? 'above'),
  );
}
