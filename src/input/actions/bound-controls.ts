// The controls of a set of bindings, one by one, as a menu for rebinding shows and changes them.

import { describe, fail, requireObject, requireOneOf } from '../../internal/validate';
import {
  type ControlPattern,
  directionOf,
  isDeviceAxis,
  isDeviceButton,
  isRelative,
  parseControl,
} from '../controls';
import type { Binding } from './bindings';

/** Where a control sits in the bindings. */
export interface ControlPlace<Name extends string = string> {
  readonly action: Name;
  /** The index in the binding's `sources`. */
  readonly source: number;
  /** The field of a source that has several controls. */
  readonly part?: 'up' | 'down' | 'left' | 'right' | 'negative' | 'positive' | 'x' | 'y';
}

/** A control and its place: one row of a menu. */
export interface BoundControl<Name extends string = string> extends ControlPlace<Name> {
  readonly control: string;
}

type BindingMap = ReadonlyMap<string, Binding>;
type Source = Binding['sources'][number];

const PARTS = ['up', 'down', 'left', 'right', 'negative', 'positive', 'x', 'y'] as const;

export function listControls(bindings: BindingMap): BoundControl[] {
  return [...bindings].flatMap(([action, binding]) => controlsOfAction(action, binding));
}

function controlsOfAction(action: string, { kind, sources }: Binding): BoundControl[] {
  return sources.flatMap((each: Source, source): BoundControl[] => {
    const fields = typeof each === 'string' ? { control: each } : each;
    if (!('control' in fields)) {
      const controls = fields as Partial<Record<(typeof PARTS)[number], string>>;
      const parts = PARTS.filter((part) => controls[part]);
      return parts.map((part) => ({ action, source, part, control: controls[part]! }));
    }
    // A button hears only one direction of an axis.
    const { control, scale = 1 } = fields as { control: string; scale?: number };
    const isOneWay = kind === 'button' && !parseControl(control).sign;
    const isDirection = isOneWay && (scale < 0 || isWholeAxis(control));
    return [{ action, source, control: isDirection ? directionOf(control, scale) : control }];
  });
}

/** Checks a place, and returns its control. The place after a button's last source has none yet. */
export function controlAt(
  call: string,
  bindings: BindingMap,
  place: ControlPlace,
): string | undefined {
  requireObject(call, 'place', place);
  const { action, source, part } = place;
  requireOneOf(call, 'place.action', action, [...bindings.keys()]);
  const binding = bindings.get(action)!;
  const count = binding.sources.length + Number(binding.kind === 'button');
  if (!(Number.isInteger(source) && source >= 0 && source < count)) {
    fail(call, 'place.source', `an index below ${count} for ${describe(action)}`, source);
  }
  const controls = controlsOfAction(action, binding).filter((each) => each.source === source);
  const parts = controls.length ? controls.map((each) => each.part) : [undefined];
  requireOneOf(call, 'place.part', part, parts);
  return controls.find((each) => each.part === part)?.control;
}

/**
 * The name to write into a place for a chosen control, or undefined if the control does not fit. A
 * place for a whole axis takes the axis of a chosen direction. A distance and a position have
 * different scales, so only a button may change from one to the other.
 */
export function fitControl(
  binding: Binding,
  { part }: ControlPlace,
  current: string | undefined,
  control: string,
): string | undefined {
  if (binding.kind === 'button') return control;
  if (isDistance(control) !== isDistance(current!)) return undefined;
  const takesAxis = part ? part === 'x' || part === 'y' : isWholeAxis(current!);
  if (!takesAxis) return control;
  const { controls, sign } = parseControl(control);
  if (isDeviceButton(controls[0]!)) return undefined;
  return sign ? control.slice(0, -'>0'.length) : control;
}

/** A copy of a binding with another control in one place. */
export function withControl(
  binding: Binding,
  { source, part }: ControlPlace,
  control: string,
): Binding {
  const sources: Source[] = [...binding.sources];
  const old = sources[source];
  // A button's scale only chose a direction of its old control.
  const keepsFields = typeof old === 'object' && binding.kind !== 'button';
  sources[source] = keepsFields ? { ...old, [part ?? 'control']: control } : control;
  return { ...binding, sources } as Binding;
}

/** The other places that would act when the player uses `control` in `place`, or the reverse. */
export function findConflicts(
  bindings: BindingMap,
  place: ControlPlace,
  control: string,
): BoundControl[] {
  const pattern = parseControl(control);
  return listControls(bindings).filter((other) => {
    const isSamePlace =
      other.action === place.action && other.source === place.source && other.part === place.part;
    return !isSamePlace && collide(pattern, parseControl(other.control));
  });
}

/** A chord hides its last control from shorter names, but not its modifiers. */
function collide(a: ControlPattern, b: ControlPattern): boolean {
  const overlap = (some: readonly string[], others: readonly string[]): boolean =>
    some.some((control) => others.includes(control));
  const isModifier = (plain: ControlPattern, chord: ControlPattern): boolean =>
    !plain.modifiers.length && overlap(plain.controls, chord.modifiers.flat());
  const isSame =
    overlap(a.controls, b.controls) &&
    a.sign * b.sign >= 0 &&
    a.modifiers.length === b.modifiers.length &&
    a.modifiers.every((keys) => b.modifiers.some((others) => overlap(keys, others)));
  return isSame || isModifier(a, b) || isModifier(b, a);
}

function isWholeAxis(control: string): boolean {
  const { controls, sign } = parseControl(control);
  return !sign && isDeviceAxis(controls[0]!);
}

function isDistance(control: string): boolean {
  return isRelative(parseControl(control).controls[0]!);
}
