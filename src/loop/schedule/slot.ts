import {
  fail,
  requireFinite,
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

export function readSlot<Phase extends string>(
  call: string,
  slot: Slot<Phase>,
  phases: readonly Phase[],
  defaults: { readonly phase: Phase; readonly name: string | undefined },
): ResolvedSlot {
  requireObject(call, 'slot', slot);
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
