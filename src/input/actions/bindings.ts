import { requireKnownOptions } from '../../internal/validate';
import { POINTER_AXES } from '../controls';
import { controlsOf, readBinding } from './read-binding';

/** A control, or one with a factor: -1 turns it round, and 0.01 tames a mouse. */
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

/** What {@link button} makes: the controls of an action that is held or not. */
export interface ButtonBinding {
  readonly kind: 'button';
  readonly sources: readonly ButtonSource[];
  /** How far an analog control must go to press it: above 0 and up to 1; 0.5 by default. */
  readonly threshold?: number;
}

/** What {@link axis} makes: the controls of an action that is one number. */
export interface AxisBinding {
  readonly kind: 'axis';
  readonly sources: readonly AxisSource[];
  /** How much travel counts as rest: from 0 and below 1; 0.15 by default, for worn sticks. */
  readonly deadZone?: number;
}

/** What {@link stick} makes: the controls of an action that has an `x` and a `y`. */
export interface StickBinding {
  readonly kind: 'stick';
  readonly sources: readonly StickSource[];
  /** The radius that counts as rest: from 0 and below 1; 0.15 by default, for worn sticks. */
  readonly deadZone?: number;
}

/** The controls behind one action. It is plain data, and survives JSON. */
export type Binding = ButtonBinding | AxisBinding | StickBinding;

/** Bindings by their actions' names. */
export type Bindings<B> = { readonly [Name in keyof B]: Binding };

/** A button in one tick. A tap that is shorter than the tick is both pressed and released. */
export interface ButtonState {
  /** Whether it is down at the tick. */
  readonly held: boolean;
  /** Whether it went down since the tick before. */
  readonly pressed: boolean;
  /** Whether it came up since the tick before. */
  readonly released: boolean;
}

/** A stick in one tick. Right and up are positive. */
export interface StickState {
  readonly x: number;
  readonly y: number;
}

/** What the player did in one tick, by action. */
export type ActionState<B extends Bindings<B>> = {
  readonly [Name in keyof B]: {
    button: ButtonState;
    axis: number;
    stick: StickState;
  }[B[Name]['kind']];
};

/**
 * An action that is held while any of its controls is.
 *
 * @example
 * button('Space')
 * button(['Space', 'MouseLeft', 'PadRT'])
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
 * A pointer's position is exact, so a binding of nothing else needs no dead zone. The 0 is written
 * into the binding, because saved data without a `deadZone` means 0.15.
 */
function withPointerDeadZone<B extends AxisBinding | StickBinding>(binding: B): B {
  const controls = controlsOf(binding);
  const isPosition = controls.length > 0 && controls.every((each) => POINTER_AXES.includes(each));
  return isPosition ? Object.freeze<B>({ ...binding, deadZone: binding.deadZone ?? 0 }) : binding;
}

function listOf<Source>(sources: Source | readonly Source[]): readonly Source[] {
  return Array.isArray(sources) ? sources : [sources as Source];
}
