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

/**
 * A place in a tick or a frame. Slots run by phase, then by `after` and `before`, then by `order`,
 * then as they subscribed.
 */
export interface Slot<Phase> {
  /**
   * The name that other slots use in `after` and `before`. Several slots may share a name, but a
   * phase's name is refused. The slot of an operator, such as `interpolate`, has the operator's
   * name by default.
   */
  name?: string;
  /** The phase to run in. The default is 'logic' for ticks, and 'update' for frames. */
  phase?: Phase;
  /** Names of slots that must run first. A name that no slot has is ignored. */
  after?: string | readonly string[];
  /** Names of slots that must run later. */
  before?: string | readonly string[];
  /** Within a phase, a lower number runs first. The default is 0. */
  order?: number;
}

/** A slot, checked and with its defaults filled in. */
export interface ResolvedSlot {
  /**
   * The public call that declared the slot. A conflict shows only on subscription, and its error
   * names this.
   */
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

/**
 * Checks the slot that a public call was given for ticks. The slot takes the call's name by
 * default.
 */
export function tickSlot(
  call: string,
  slot: Slot<TickPhase>,
  defaults?: SlotDefaults<TickPhase>,
): ResolvedSlot {
  return resolveSlot(call, slot, TICK_PHASES, { name: call, ...defaults });
}

/**
 * Checks the slot that a public call was given for frames. The slot takes the call's name by
 * default.
 */
export function frameSlot(
  call: string,
  slot: Slot<FramePhase>,
  defaults?: SlotDefaults<FramePhase>,
): ResolvedSlot {
  return resolveSlot(call, slot, FRAME_PHASES, { name: call, ...defaults });
}

function resolveSlot<Phase extends string>(
  call: string,
  slot: Slot<Phase>,
  phases: readonly Phase[],
  defaults: SlotDefaults<Phase>,
): ResolvedSlot {
  // The usual phase is the second of both lists: 'logic', or 'update'.
  const {
    name = defaults.name,
    phase = defaults.phase ?? phases[1]!,
    after = [],
    before = [],
    order = 0,
  } = slot;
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
