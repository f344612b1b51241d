import { describe, requireObject } from './check';

/** Makes the compiler say which keys of `T` a list lacks, where it can see what the list holds. */
type Complete<T, Name> = string extends Name
  ? unknown
  : [keyof T] extends [Name]
    ? unknown
    : { readonly lacks: Exclude<keyof T, Name> };

/** Refuses an option that a call does not take: ignored, a misspelling would go unnoticed. */
export function requireKnownOptions<T extends object, Name extends string = string>(
  call: string,
  options: T,
  names: readonly (Name & keyof T)[] & Complete<T, Name>,
): void {
  requireObject(call, 'options', options);
  const stray = Object.keys(options).find((key) => !names.some((name) => name === key));
  if (stray === undefined) return;
  throw new TypeError(`${call}: unknown option ${describe(stray)}; it takes ${names.join(', ')}`);
}
