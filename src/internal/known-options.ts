import { describe, requireObject } from './check';

/** Refuses an option that a call does not take: ignoring it would pass a test that was not meant. */
export function requireKnownOptions<T extends object>(
  call: string,
  options: T,
  names: readonly (keyof T & string)[],
): void {
  requireObject(call, 'options', options);
  const stray = Object.keys(options).find((key) => !names.some((name) => name === key));
  if (stray === undefined) return;
  throw new TypeError(`${call}: unknown option ${describe(stray)}; it takes ${names.join(', ')}`);
}
