import type {
  AxisBinding,
  AxisSource,
  LookBinding,
  StickBinding,
  StickSource,
  StickState,
} from './bindings';

const DEFAULT_DEAD_ZONE = 0.15;

/** Values by control. A control that is at rest is absent. */
export type ControlValues = ReadonlyMap<string, number>;

const AT_REST: ControlValues = /* @__PURE__ */ new Map();

/** The sum of each control's distances. */
export function addDistances(...parts: (ControlValues | undefined)[]): Map<string, number> {
  const sums = new Map<string, number>();
  for (const part of parts) {
    for (const [control, distance] of part ?? [])
      sums.set(control, (sums.get(control) ?? 0) + distance);
  }
  return sums;
}

/** An axis is a stick that has only `x`. */
export function readAxis(
  binding: AxisBinding,
  positions: ControlValues,
  distances: ControlValues,
): number {
  return limit(combine(binding, deflectAxis, positions, distances)).x;
}

export function readStick(
  binding: StickBinding,
  positions: ControlValues,
  distances: ControlValues,
): StickState {
  return limit(combine(binding, deflectStick, positions, distances));
}

/** The turn that a look's distances make, and its positions in this many seconds. */
export function readLook(
  binding: LookBinding,
  positions: ControlValues,
  distances: ControlValues,
  seconds: number,
): StickState {
  const { x, y, movedX, movedY } = combine(binding, deflectStick, positions, distances);
  return { x: x * seconds + movedX, y: y * seconds + movedY };
}

/** The turn that a look's distances make alone. */
export function readLookMove(binding: LookBinding, distances: ControlValues): StickState {
  return readLook(binding, AT_REST, distances, 0);
}

/** The sum of a binding's positions, and that of its distances. */
interface Sums extends StickState {
  readonly movedX: number;
  readonly movedY: number;
}

/** Cuts the positions' sum to a length of 1, and adds the distances. */
function limit({ x, y, movedX, movedY }: Sums): StickState {
  const excess = Math.max(1, Math.sqrt(x * x + y * y));
  return { x: x / excess + movedX, y: y / excess + movedY };
}

/**
 * Adds up a binding's sources. Uses only `sqrt` and arithmetic, which give the same bits in every
 * engine.
 */
function combine<Source extends AxisSource | StickSource>(
  { sources, deadZone = DEFAULT_DEAD_ZONE }: { sources: readonly Source[]; deadZone?: number },
  deflect: (source: Source, values: ControlValues) => StickState,
  positions: ControlValues,
  distances: ControlValues,
): Sums {
  let [x, y, movedX, movedY] = [0, 0, 0, 0];
  for (const source of sources) {
    const scale = typeof source === 'string' ? 1 : (source.scale ?? 1);
    const moved = deflect(source, distances);
    movedX += moved.x * scale;
    movedY += moved.y * scale;

    const at = deflect(source, positions);
    const length = Math.sqrt(at.x * at.x + at.y * at.y);
    if (length <= deadZone) continue;
    // The travel outside the dead zone is stretched over 0 to 1, so there is no jump at its edge.
    const strength = Math.min(1, (length - deadZone) / (1 - deadZone)) * scale;
    x += (at.x / length) * strength;
    y += (at.y / length) * strength;
  }
  return { x, y, movedX, movedY };
}

function deflectAxis(source: AxisSource, values: ControlValues): StickState {
  if (typeof source === 'string') return { x: values.get(source) ?? 0, y: 0 };
  if ('control' in source) return deflectAxis(source.control, values);
  return { x: difference(values, source.positive, source.negative), y: 0 };
}

function deflectStick(source: StickSource, values: ControlValues): StickState {
  const isAxes = 'x' in source;
  const x = isAxes ? (values.get(source.x) ?? 0) : difference(values, source.right, source.left);
  const y = isAxes ? (values.get(source.y) ?? 0) : difference(values, source.up, source.down);
  return { x, y: source.invertY ? -y : y };
}

function difference(values: ControlValues, positive: string, negative: string): number {
  return (values.get(positive) ?? 0) - (values.get(negative) ?? 0);
}
