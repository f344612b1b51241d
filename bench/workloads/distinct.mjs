import { compileFunction } from 'node:vm';

let compiled = 0;

/**
 * Compiles a function that shares no code with any other. Closures of one function literal would
 * let the JIT inline them all at the dispatcher's call site, which a game's own functions never do.
 *
 * @param {string} source - A function expression.
 * @param {Record<string, unknown>} scope - The variables that it closes over.
 */
export function distinct(source, scope) {
  const body = `'use strict'; return ${source}; // ${compiled++}`;
  return compileFunction(body, Object.keys(scope))(...Object.values(scope));
}
