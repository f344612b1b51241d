import {
  fail,
  requireFinite,
  requireKnownOptions,
  requireObject,
  requireOneOf,
  requireString,
} from '../../internal/validate';

/** The parts of a tick, in the order in which they run. */
export type TickPhase = 'input' | 'logic' | 'physics' | 'post';
/** The parts of a frame, in the order in which they run. */
export type FramePhase = 'blend' | 'update' | 'late' | 'draw';

export const TICK_PHASES: readonly TickPhase[] = ['input', 'logic', 'physics', 'post'];
export const FRAME_PHASES: readonly FramePhase[] = ['blend', 'update', 'late', 'draw'];

/** A place in the frame: by phase, then `after`/`before`, then `order`, then subscription. */
export interface Slot<Phase> {
  /**
   * What other slots call this one. Several may share a name; a phase's name is refused. The slot of
   * an operator, such as `interpolate`, has the operator's name by default.
   */
  name?: string;
  /** 'logic' for ticks and 'update' for frames by default. */
  phase?: Phase;
  /** Names of slots that must run first. A name that no slot has is ignored. */
  after?: string | readonly string[];
  /** Names of slots that must run later. */
  before?: string | readonly string[];
  /** Lower runs first; 0 by default. */
  order?: number;
}

/** A slot, checked and with its defaults filled in. */
export interface ResolvedSlot {
  /** The call that declared it, for errors. */
  readonly call: string;
  readonly name: string | undefined;
  /** An index into the phases. */
  readonly phase: number;
  readonly after: readonly string[];
  readonly before: readonly string[];
  readonly order: number;
}

export const SLOT_OPTIONS = ['name', 'phase', 'after', 'before', 'order'] as const;

/** Refuses a key that a slot does not have. */
export function requireKnownSlot(call: string, slot: Slot<string>): void {
  requireObject(call, 'slot', slot);
  requireKnownOptions(call, slot, SLOT_OPTIONS);
}

type SlotDefaults<Phase> = { readonly name?: string | undefined; readonly phase?: Phase };

/** Checks the slot that a public call was given for ticks. The slot takes the call's name by default. */
export function tickSlot(
  call: string,
  slot: Slot<TickPhase>,
  defaults?: SlotDefaults<TickPhase>,
): ResolvedSlot {
  return resolveSlot(call, slot, TICK_PHASES, { name: call, phase: 'logic', ...defaults });
}

/** Checks the slot that a public call was given for frames. The slot takes the call's name by default. */
export function frameSlot(
  call: string,
  slot: Slot<FramePhase>,
  defaults?: SlotDefaults<FramePhase>,
): ResolvedSlot {
  return resolveSlot(call, slot, FRAME_PHASES, { name: call, phase: 'update', ...defaults });
}

function resolveSlot<Phase extends string>(
  call: string,
  slot: Slot<Phase>,
  phases: readonly Phase[],
  defaults: { readonly phase: Phase; readonly name: string | undefined },
): ResolvedSlot {
  const { name = defaults.name, phase = defaults.phase, after = [], before = [], order = 0 } = slot;
  requireOneOf(call, 'phase', phase, phases);
  requireFinite(call, 'order', order);

  const readName = (option: string, value: string): string => {
    requireString(call, option, value);
    if ([...TICK_PHASES, ...FRAME_PHASES].includes(value as TickPhase)) {
      fail(call, option, "a slot's name, not a phase's (use the phase option)", value);
    }
    return value;
  };
  return {
    call,
    name: name === undefined ? name : readName('name', name),
    phase: phases.indexOf(phase),
    after: [after].flat().map((value) => readName('after', value)),
    before: [before].flat().map((value) => readName('before', value)),
    order,
  };
}
