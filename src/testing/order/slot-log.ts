import { describe } from '../../internal/validate';
import type { TimelineNode } from '../../loop/core';
import { type Entry, FRAME_PHASES, type ResolvedSlot, TICK_PHASES } from '../../loop/schedule';
import { CallSite } from './call-site';

export type LiveSlot = Entry;

/** The slots that `after` and `before` can refer to each other in. */
export type Scope = 'ticks' | 'frames' | 'real ticks' | "a match's rules";

/** What a run has learnt about one slot. */
export interface SlotRecord {
  readonly place: ResolvedSlot;
  readonly scope: Scope;
  readonly timeline: string;
  /** The loop's latest tick when the slot was subscribed, or -1 in the set-up. */
  readonly tick: number;
  /** The slot that was running when this one was subscribed. */
  readonly parent: ResolvedSlot | undefined;
  /** 0 for a slot of the set-up, and otherwise one more than its parent's. */
  readonly generation: number;
  readonly site: CallSite | undefined;
}

/** The slots that the library makes without options. A user cannot order these among themselves. */
const BUILT_IN_CALLS = new Set(['createActions', 'input$', 'step']);
const BUILT_IN_NAMES = new Set(['simulation', 'havok', 'room budget', 'level-of-detail']);

export function isBuiltIn({ call, name = '' }: ResolvedSlot): boolean {
  return BUILT_IN_CALLS.has(call) || BUILT_IN_NAMES.has(name);
}

/** Keeps a record of each slot in one run. */
export class SlotLog {
  /** The names that slots have had. */
  readonly names = new Map<Scope, Set<string>>();
  /** The first slot that gave each name in `after` or `before`. */
  readonly mentions = new Map<string, { slot: SlotRecord; option: string; name: string }>();
  readonly #records = new WeakMap<LiveSlot, SlotRecord>();
  readonly #game: TimelineNode;
  readonly #keepsAllSites: boolean;

  /** @param keepsAllSites - Whether to note where every slot was subscribed, which is slow. */
  constructor(game: TimelineNode, keepsAllSites: boolean) {
    this.#game = game;
    this.#keepsAllSites = keepsAllSites;
  }

  /** Notes a slot while it is being subscribed. */
  add(slot: LiveSlot): void {
    const { group } = slot.channel.owner as TimelineNode;
    const { after, before } = slot.place;
    const running = group.schedule.current;
    const parent = running && this.get(running);
    const tick = this.#game.counter.index;
    const needsSite = this.#keepsAllSites || after.length || before.length;
    this.#keep(slot, {
      tick,
      parent: parent?.place,
      // A load subscribes a match's slots again, and must not change the order that they are given.
      generation: tick < 0 || group.host ? 0 : (parent?.generation ?? 0) + 1,
      site: needsSite ? new CallSite() : undefined,
    });
  }

  /** A match subscribes its first slots before it joins the loop, so those are noted late. */
  get(slot: LiveSlot): SlotRecord {
    return (
      this.#records.get(slot) ??
      this.#keep(slot, { tick: -1, parent: undefined, generation: 0, site: undefined })
    );
  }

  #keep(slot: LiveSlot, origin: Omit<SlotRecord, 'place' | 'scope' | 'timeline'>): SlotRecord {
    const { place, channel } = slot;
    const scope = scopeOf(slot);
    const record = { ...origin, place, scope, timeline: channel.owner.name };
    this.#records.set(slot, record);
    if (place.name)
      this.names.set(scope, (this.names.get(scope) ?? new Set<string>()).add(place.name));
    for (const option of isBuiltIn(place) ? [] : (['after', 'before'] as const)) {
      for (const name of place[option]) {
        const key = `${scope} ${name}`;
        if (!this.mentions.has(key)) this.mentions.set(key, { slot: record, option, name });
      }
    }
    return record;
  }
}

function scopeOf({ channel }: LiveSlot): Scope {
  const { tickChannel, group, root } = channel.owner as TimelineNode;
  if (channel !== tickChannel) return 'frames';
  if (group.host) return "a match's rules";
  return root.name === 'real' ? 'real ticks' : 'ticks';
}

export function labelOf({ name }: ResolvedSlot): string {
  return name ? describe(name) : 'an unnamed slot';
}

/** Says where a slot runs, and when and where it was subscribed. */
export function showOrigin({ place, scope, timeline, tick, parent, site }: SlotRecord): string {
  const phase = (scope === 'frames' ? FRAME_PHASES : TICK_PHASES)[place.phase]!;
  const rules = scope === "a match's rules" ? ` in ${scope}` : '';
  const when = tick < 0 ? 'in the set-up' : `at tick ${tick}`;
  const location = site?.locate();
  return (
    `${phase} phase of ${describe(timeline)}${rules}, subscribed ${when}` +
    (parent ? ` by ${labelOf(parent)}` : '') +
    (location ? `, at ${location}` : '')
  );
}
