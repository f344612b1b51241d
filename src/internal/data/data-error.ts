/** How many arrays and objects may lie one inside another. */
export const MAX_DEPTH = 64;

/** Says which part of a value is not plain data, and what to do about it. */
export class DataError extends TypeError {
  constructor(
    call: string,
    /** The path to the offending part, such as `state.players[2].x`. */
    readonly path: string,
    problem: string,
  ) {
    super(`${call}: ${path} ${problem}`);
  }
}

export type Keys = readonly (string | number)[];

export function pathOf(root: string, keys: Keys): string {
  return root + keys.map(pathStep).join('');
}

/** One step of a path, as code would write it: `.x`, `[2]` or `["a b"]`. */
export function pathStep(key: string | number): string {
  if (typeof key === 'number') return `[${key}]`;
  return /^[a-z_$][\w$]*$/i.test(key) ? `.${key}` : `[${JSON.stringify(key)}]`;
}

/** The error for `part`, which is not plain data. */
export function notDataError(call: string, path: string, part: unknown): DataError {
  const [what, advice] = diagnose(part);
  return new DataError(call, path, `is ${what}, which is not plain data. ${advice}`);
}

/** The error for an object that has a symbol as a key. */
export function symbolKeyError(call: string, path: string, key: symbol): DataError {
  return new DataError(
    call,
    path,
    `has the key ${String(key)}, which is not plain data. Use a string`,
  );
}

/** The error for `keys` that lead too deep into `value`, usually because of a cycle. */
export function tooDeepError(call: string, root: string, value: unknown, keys: Keys): DataError {
  const parts = [value];
  for (const key of keys) {
    const part = (parts.at(-1) as Record<string | number, unknown> | undefined)?.[key];
    const first = parts.indexOf(part);
    if (first >= 0) {
      const problem =
        `is ${pathOf(root, keys.slice(0, first))} again, which makes a cycle. ` +
        'Refer to it by an id or an index';
      return new DataError(call, pathOf(root, keys.slice(0, parts.length)), problem);
    }
    parts.push(part);
  }
  const problem = `is nested more than ${MAX_DEPTH} deep. Keep long chains in an array`;
  return new DataError(call, pathOf(root, keys), problem);
}

function diagnose(part: unknown): [what: string, advice: string] {
  switch (typeof part) {
    case 'number':
      return ['NaN', 'Look for 0 / 0, or arithmetic on a missing field'];
    case 'undefined':
      return ['undefined', 'Use null'];
    case 'bigint':
      return ['a bigint', 'Use a number, a string or a BigInt64Array'];
    case 'symbol':
      return ['a symbol', 'Use a string'];
    case 'function':
      return ['a function', 'Store a name, and look the function up by it'];
  }
  const name = (part as { constructor?: { name?: string } }).constructor?.name;
  switch (name) {
    case 'Map':
      return ['a Map', 'Use an object, or an array of pairs'];
    case 'Set':
      return ['a Set', 'Use an array'];
    case 'Date':
      return ['a Date', 'Use a number'];
    case 'ArrayBuffer':
    case 'SharedArrayBuffer':
    case 'DataView':
      return [`an instance of ${name}`, 'Use a typed array'];
  }
  const isNamed = name && name !== 'Object';
  return [
    isNamed ? `an instance of ${name}` : 'an object with a prototype of its own',
    'Keep its fields in an object literal',
  ];
}
