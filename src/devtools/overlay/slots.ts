import type { Loop } from '../../loop/core';
import type { Stage } from '../../loop/schedule';
import type { FrameCost, SlotCost } from '../stats';
import { listSlots, type SlotInfo, type SlotStepper } from '../order';
import { button, clip, createElement, section, setText, STAGES, swatch } from '../widgets';

const MAX_ROWS = 150;
const MAX_UNMATCHED = 5;

interface ListedSlot extends Pick<SlotInfo, 'name' | 'unmatched'> {
  /** What the slot runs on. 'rules' is a system: a slot inside a match. */
  readonly order: SlotInfo['runsOn'] | 'rules';
  readonly stage: Stage;
  /** Whether the stepper will run this slot next. */
  isNext?: boolean;
}

/** One row of the table: neighbouring slots with the same name, phase and unmatched names. */
interface SlotGroup extends ListedSlot {
  count: number;
  /**
   * The mean milliseconds a frame. Undefined if an earlier row shows this name and phase's time.
   */
  cost: number | undefined;
}

export interface SlotView {
  readonly element: HTMLElement;
  add(cost: FrameCost): void;
  refresh(): void;
}

/** A system's key differs from that of a loop's slot with the same name and stage. */
const keyOf = ({ stage, name = '' }: Pick<SlotCost, 'stage' | 'name'>, order = ''): string =>
  `${order === 'rules' ? 'system' : 'slot'} ${stage} ${name}`;

/**
 * Lists the slots in running order, with their mean cost a frame since the previous refresh, and
 * steps through them.
 */
export function slotView(
  loop: Loop,
  target: number,
  stepper: Pick<SlotStepper, 'next' | 'step'>,
): SlotView {
  const titles = ['slot', 'runs on', 'phase', 'ms/frame'];
  const head = createElement(
    'tr',
    {},
    ...titles.map((title) => createElement('th', { scope: 'col' }, title)),
  );
  const body = createElement('tbody');
  const note = createElement('p', { class: 'dim' });
  const upcoming = createElement('span', { class: 'upcoming dim', 'aria-live': 'polite' });
  let totals = new Map<string, number>();
  let means = new Map<string, number>();
  let frames = 0;
  /** The systems that have run since the previous refresh, and those that are on show. */
  const heard = new Map<string, SlotCost>();
  let systems: ListedSlot[] = [];
  const addTo = (key: string, work: number): void =>
    void totals.set(key, (totals.get(key) ?? 0) + work);

  return {
    element: section(
      'Slots',
      createElement(
        'div',
        { class: 'row' },
        button('Next slot', () => stepper.step()),
        upcoming,
      ),
      createElement('table', {}, createElement('thead', {}, head), body),
      note,
    ),
    add(cost): void {
      frames++;
      for (const slot of cost.slots) addTo(keyOf(slot), slot.work);
      for (const system of cost.systems) {
        const key = keyOf(system, 'rules');
        addTo(key, system.work);
        heard.set(key, system);
      }
    },
    refresh(): void {
      if (frames) {
        for (const [key, total] of totals) totals.set(key, total / frames);
        [means, totals, frames] = [totals, new Map<string, number>(), 0];
      }
      const timers = { order: 'ticks', name: 'timers', stage: 'timers', unmatched: [] } as const;
      const slots = listSlots(loop).map((slot): ListedSlot => ({
        ...slot,
        order: slot.runsOn,
        stage: slot.phase,
      }));
      const firstTick = slots.findIndex(({ order }) => order !== 'real ticks');
      const { next } = stepper;
      if (next) slots[firstTick + next.index]!.isNext = true;
      const nextName = next && `${clip(next.name ?? '(unnamed)')}, on ${clip(next.timeline)}`;
      setText(upcoming, next ? `▶ ${nextName}` : 'runs a tick one slot at a time');
      if (means.has(keyOf(timers))) slots.splice(Math.max(0, firstTick), 0, timers);
      const lastMatch = slots.map(({ name }) => name).lastIndexOf('simulation');
      // A match that has not stepped, as in a pause, keeps its rows.
      if (heard.size || lastMatch < 0) systems = listSystems(heard.values());
      heard.clear();
      if (lastMatch >= 0) slots.splice(lastMatch + 1, 0, ...systems);
      const groups = groupSlots(slots, means);
      const shown = limitRows(groups);
      body.replaceChildren(...shown.map((group) => toRow(group, target)));
      const left = groups.length - shown.length;
      setText(note, left ? `${left} cheaper rows not shown` : '');
    },
  };
}

/** Puts systems in running order. Within a phase, that is the order in which they were heard. */
function listSystems(costs: Iterable<SlotCost>): ListedSlot[] {
  return Array.from(costs, ({ name, stage }): ListedSlot => ({
    order: 'rules',
    name,
    stage,
    unmatched: [],
  })).sort((a, b) => STAGES.indexOf(a.stage) - STAGES.indexOf(b.stage));
}

function groupSlots(slots: readonly ListedSlot[], means: ReadonlyMap<string, number>): SlotGroup[] {
  const groups: SlotGroup[] = [];
  const costed = new Set<string>();
  for (const slot of slots) {
    const { order, name, stage, unmatched, isNext = false } = slot;
    const last = groups.at(-1);
    const isAlike = last?.order === order && last.name === name && last.stage === stage;
    if (isAlike && last.unmatched.join() === unmatched.join()) {
      last.count++;
      last.isNext ||= isNext;
      continue;
    }
    const key = keyOf(slot, order);
    const cost = costed.has(key) ? undefined : (means.get(key) ?? 0);
    costed.add(key);
    groups.push({ order, name, stage, unmatched, isNext, count: 1, cost });
  }
  return groups;
}

/** Cuts a long list to the next slot, the costliest rows and those with unmatched names. */
function limitRows(groups: readonly SlotGroup[]): readonly SlotGroup[] {
  if (groups.length <= MAX_ROWS) return groups;
  const kept = new Set(groups.filter(({ unmatched }) => unmatched.length).slice(0, MAX_ROWS / 2));
  for (const group of groups) if (group.isNext) kept.add(group);
  for (const group of [...groups].sort((a, b) => (b.cost ?? 0) - (a.cost ?? 0))) {
    if (kept.add(group).size >= MAX_ROWS) break;
  }
  return groups.filter((group) => kept.has(group));
}

function toRow(
  { order, name, stage, unmatched, isNext, count, cost }: SlotGroup,
  target: number,
): HTMLElement {
  const label = clip(name ?? '(unnamed)') + (count > 1 ? ` ×${count}` : '');
  const title = createElement('td', name ? {} : { class: 'dim' }, label);
  title.classList.toggle('system', order === 'rules');
  if (unmatched.length) {
    const names = unmatched.slice(0, MAX_UNMATCHED).map((other) => `"${clip(other)}"`);
    if (unmatched.length > MAX_UNMATCHED) names.push('…');
    title.append(createElement('div', { class: 'error' }, `no slot named ${names.join(', ')}`));
  }
  return createElement(
    'tr',
    { class: (cost ?? 0) > target / 4 ? 'slow' : '', 'aria-current': isNext ? 'step' : 'false' },
    title,
    createElement('td', { class: 'dim' }, order),
    createElement('td', { class: 'dim' }, swatch(stage), stage),
    createElement('td', {}, cost?.toFixed(2) ?? 'above'),
  );
}
