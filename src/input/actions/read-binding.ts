import {
  fail,
  requireFinite,
  requireObject,
  requireOneOf,
  requireString,
} from '../../internal/validate';
import type { Binding } from './bindings';

type Fields = Readonly<Record<string, unknown>>;

/** For each kind of binding, the sets of fields with which a source may name its controls. */
const SHAPES: Record<Binding['kind'], readonly (readonly string[])[]> = {
  button: [['control']],
  axis: [['control'], ['negative', 'positive']],
  stick: [
    ['x', 'y'],
    ['up', 'down', 'left', 'right'],
  ],
};

/**
 * Checks a binding, which may have come from a saved file, and returns a frozen copy.
 *
 * @param action - Its action's name, for errors; empty if it has none yet.
 */
export function readBinding<B extends Binding>(call: string, action: string, binding: B): B {
  const path = action && `${action}.`;
  requireObject(call, action, binding);
  const { kind, sources } = binding;
  requireOneOf(call, `${path}kind`, kind, ['button', 'axis', 'stick']);
  if (!Array.isArray(sources)) fail(call, `${path}sources`, 'an array', sources);

  const option = kind === 'button' ? 'threshold' : 'deadZone';
  const limit = (binding as unknown as Fields)[option];
  refuseOthers(call, action || 'options', binding, ['kind', 'sources', option]);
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

/** The names of all the controls in a binding. */
export function controlsOf({ sources }: Binding): string[] {
  return sources.flatMap((source) =>
    typeof source === 'string'
      ? source
      : Object.values(source).filter((each) => typeof each === 'string'),
  );
}

function readSource(call: string, path: string, kind: Binding['kind'], source: unknown): unknown {
  const isStick = kind === 'stick';
  if (typeof source === 'string' && source && !isStick) return source;

  const fields = Object(source) as Fields;
  const shape = SHAPES[kind].find((names) => names.some((name) => name in fields));
  if (!shape) {
    const shapes = SHAPES[kind].map((names) => `{ ${names.join(', ')} }`).join(' or ');
    fail(call, path, isStick ? shapes : `a control's name or ${shapes}`, source);
  }
  for (const name of shape) requireString(call, `${path}.${name}`, fields[name]);
  refuseOthers(call, path, fields, [...shape, 'scale', ...(isStick ? ['invertY'] : [])]);
  const { scale = 1, invertY = false } = fields;
  requireFinite(call, `${path}.scale`, scale as number);
  requireOneOf(call, `${path}.invertY`, invertY, [true, false]);
  return Object.freeze({ ...fields });
}

/** A misspelt field would otherwise be ignored in silence. */
function refuseOthers(call: string, path: string, value: object, known: readonly string[]): void {
  for (const name of Object.keys(value)) requireOneOf(call, `each field of ${path}`, name, known);
}
