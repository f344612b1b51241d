import {
  fail,
  requireFinite,
  requireKnownOptions,
  requireObject,
  requireOneOf,
  requireString,
} from '../../internal/validate';
import { POINTER_AXES } from '../controls';

/** A control's name, or a control with a scale: -1 inverts it, and 0.01 suits a mouse. */
export type ButtonSource = string | { readonly control: string; readonly scale?: number };

/** One control, or two that pull against each other. */
export type AxisSource =
  | ButtonSource
  | { readonly negative: string; readonly positive: string; readonly scale?: number };

/** Two axes, or four buttons. */
export type StickSource = (
  | { readonly x: string; readonly y: string }
  | { readonly up: string; readonly down: string; readonly left: string; readonly right: string }
) & { readonly scale?: number; readonly invertY?: boolean };

/** The controls of an action that is either held or not. Made by {@link button}. */
export interface ButtonBinding {
  readonly kind: 'button';
  readonly sources: readonly ButtonSource[];
  /** The value at which an analog control presses the button: above 0, up to 1; 0.5 by default. */
  readonly threshold?: number;
}

/** The controls of an action that is one number. Made by {@link axis}. */
export interface AxisBinding {
  readonly kind: 'axis';
  readonly sources: readonly AxisSource[];
  /** How much travel counts as rest: from 0 and below 1; 0.15 by default, for worn sticks. */
  readonly deadZone?: number;
}

/** The controls of an action that has an `x` and a `y`. Made by {@link stick}. */
export interface StickBinding {
  readonly kind: 'stick';
  readonly sources: readonly StickSource[];
  /** The radius that counts as rest: from 0 and below 1; 0.15 by default, for worn sticks. */
  readonly deadZone?: number;
}

/** The controls of an action that turns the view. Made by {@link look}. */
export interface LookBinding {
  readonly kind: 'look';
  readonly sources: readonly StickSource[];
  /** The radius of a stick that counts as rest: from 0 and below 1; 0.15 by default. */
  readonly deadZone?: number;
}

/** The controls behind one action. A binding is plain data, and survives JSON. */
export type Binding = ButtonBinding | AxisBinding | StickBinding | LookBinding;

/** Bindings by their actions' names. */
export type Bindings<B> = { readonly [Name in keyof B]: Binding };

/** A button in one tick. A tap that is shorter than the tick is both pressed and released. */
export interface ButtonState {
  /** Whether the button is down at this tick. */
  readonly held: boolean;
  /** Whether the button went down since the previous tick. */
  readonly pressed: boolean;
  /** Whether the button came up since the previous tick. */
  readonly released: boolean;
}

/** A stick in one tick. Right and up are positive. */
export interface StickState {
  readonly x: number;
  readonly y: number;
}

/** The state of every action in one tick, by the action's name. */
export type ActionState<B extends Bindings<B>> = {
  readonly [Name in keyof B]: {
    button: ButtonState;
    axis: number;
    stick: StickState;
    look: StickState;
  }[B[Name]['kind']];
};

/**
 * An action that is held while any of its controls is.
 *
 * @example
 * button('Space')
 * button(['Space', 'MouseLeft', 'PadRT'])
 * button(['Ctrl+S', 'PadLB+PadA'])
 */
export function button(
  sources: ButtonSource | readonly ButtonSource[],
  options: Pick<ButtonBinding, 'threshold'> = {},
): ButtonBinding {
  requireKnownOptions('button', options, ['threshold']);
  return readBinding('button', '', { ...options, kind: 'button', sources: listOf(sources) });
}

/**
 * An action from -1 to 1. Relative controls, such as 'MouseX', are added on without limit. An axis
 * of 'PointerX' or 'PointerY' alone has no dead zone, unless you give one.
 *
 * @example
 * axis({ negative: 'KeyQ', positive: 'KeyE' })
 * axis([{ negative: 'KeyQ', positive: 'KeyE' }, 'PadRightX'], { deadZone: 0.2 })
 */
export function axis(
  sources: AxisSource | readonly AxisSource[],
  options: Pick<AxisBinding, 'deadZone'> = {},
): AxisBinding {
  requireKnownOptions('axis', options, ['deadZone']);
  return withPointerDeadZone(
    readBinding('axis', '', { ...options, kind: 'axis', sources: listOf(sources) }),
  );
}

/**
 * A direction no longer than 1, so that diagonals are no faster. Relative controls are added on
 * without limit.
 *
 * @example
 * stick({ x: 'PadLeftX', y: 'PadLeftY' })
 * stick([{ up: 'KeyW', down: 'KeyS', left: 'KeyA', right: 'KeyD' }, { x: 'PadLeftX', y: 'PadLeftY' }])
 */
export function stick(
  sources: StickSource | readonly StickSource[],
  options: Pick<StickBinding, 'deadZone'> = {},
): StickBinding {
  requireKnownOptions('stick', options, ['deadZone']);
  return withPointerDeadZone(
    readBinding('stick', '', { ...options, kind: 'stick', sources: listOf(sources) }),
  );
}

/**
 * How far to turn in a tick. A mouse gives a distance, and its `scale` is radians for each pixel. A
 * stick or a key gives a speed, and its `scale` is radians a second. `createAim` adds the turns up,
 * and gives a camera its angles in every frame.
 *
 * @example
 * look([{ x: 'MouseX', y: 'MouseY', scale: 0.002 }, { x: 'PadRightX', y: 'PadRightY', scale: 3 }])
 */
export function look(
  sources: StickSource | readonly StickSource[],
  options: Pick<LookBinding, 'deadZone'> = {},
): LookBinding {
  requireKnownOptions('look', options, ['deadZone']);
  return readBinding('look', '', { ...options, kind: 'look', sources: listOf(sources) });
}

/**
 * Gives a binding of pointer positions alone a dead zone of 0, since a position is exact. The 0 is
 * written into the binding, because saved data without a `deadZone` means 0.15.
 */
function withPointerDeadZone<B extends AxisBinding | StickBinding>(binding: B): B {
  const controls = namesOf(binding);
  const isPosition = controls.length > 0 && controls.every((each) => POINTER_AXES.includes(each));
  return isPosition ? Object.freeze<B>({ ...binding, deadZone: binding.deadZone ?? 0 }) : binding;
}

function listOf<Source>(sources: Source | readonly Source[]): readonly Source[] {
  return Array.isArray(sources) ? sources : [sources as Source];
}

type Fields = Readonly<Record<string, unknown>>;

const STICK_SHAPES = [
  ['x', 'y'],
  ['up', 'down', 'left', 'right'],
];

/** For each kind of binding, the sets of fields with which a source may name its controls. */
const SHAPES: Record<Binding['kind'], readonly (readonly string[])[]> = {
  button: [['control']],
  axis: [['control'], ['negative', 'positive']],
  stick: STICK_SHAPES,
  look: STICK_SHAPES,
};

/**
 * Checks a binding, which may have come from a saved file, and returns a frozen copy.
 *
 * @param action - The action's name, for errors. Empty if the binding has no action yet.
 */
export function readBinding<B extends Binding>(call: string, action: string, binding: B): B {
  const path = action && `${action}.`;
  requireObject(call, action, binding);
  const { kind, sources } = binding;
  requireOneOf(call, `${path}kind`, kind, ['button', 'axis', 'stick', 'look']);
  if (!Array.isArray(sources)) fail(call, `${path}sources`, 'an array', sources);

  const option = kind === 'button' ? 'threshold' : 'deadZone';
  const limit = (binding as unknown as Fields)[option];
  requireKnownFields(call, action || 'options', binding, ['kind', 'sources', option]);
  if (limit !== undefined) {
    const [excluded, range] = kind === 'button' ? [0, 'above 0, up to 1'] : [1, 'from 0, below 1'];
    const isValid = typeof limit === 'number' && limit >= 0 && limit <= 1 && limit !== excluded;
    if (!isValid) fail(call, path + option, `a number ${range}`, limit);
  }

  const copies = Array.from(sources, (source, i) =>
    readSource(call, `${path}sources[${i}]`, kind, source),
  );
  return Object.freeze({ ...binding, sources: Object.freeze(copies) }) as unknown as B;
}

/** The controls, chords and directions in a binding, as they are written. */
export function namesOf({ sources }: Binding): string[] {
  return sources.flatMap((source) =>
    typeof source === 'string'
      ? source
      : Object.values(source).filter((each) => typeof each === 'string'),
  );
}

function readSource(call: string, path: string, kind: Binding['kind'], source: unknown): unknown {
  const isStick = SHAPES[kind] === STICK_SHAPES;
  if (typeof source === 'string' && source && !isStick) return source;

  const fields = Object(source) as Fields;
  const shape = SHAPES[kind].find((names) => names.some((name) => name in fields));
  if (!shape) {
    const shapes = SHAPES[kind].map((names) => `{ ${names.join(', ')} }`).join(' or ');
    fail(call, path, isStick ? shapes : `a control's name or ${shapes}`, source);
  }
  for (const name of shape) requireString(call, `${path}.${name}`, fields[name]);
  requireKnownFields(call, path, fields, [...shape, 'scale', ...(isStick ? ['invertY'] : [])]);
  const { scale = 1, invertY = false } = fields;
  requireFinite(call, `${path}.scale`, scale as number);
  requireOneOf(call, `${path}.invertY`, invertY, [true, false]);
  return Object.freeze({ ...fields });
}

/** Refuses unknown fields. A misspelt field would otherwise be ignored in silence. */
export function requireKnownFields(
  call: string,
  path: string,
  value: object,
  known: readonly string[],
): void {
  for (const name of Object.keys(value)) requireOneOf(call, `each field of ${path}`, name, known);
}
