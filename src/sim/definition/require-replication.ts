import { isPlainObject, MAX_DEPTH } from '../../internal/data';
import {
  fail,
  requireKnownOptions,
  requireNonNegative,
  requireOneOf,
  requirePositive,
  requireString,
} from '../../internal/validate';
import type { CollectionRules } from './replication';

/** Checks all of `replicate` that can be checked without a state. */
export function requireReplication(call: string, replicate: object): void {
  if (!isPlainObject(replicate))
    fail(call, 'game.replicate', 'an object with the rules of each collection', replicate);
  const declared = Object.entries(replicate) as [string, CollectionRules][];
  for (const [name, rules] of declared) requireCollection(call, `game.replicate.${name}`, rules);

  const [nearby] = declared.find(([, { visibleTo }]) => typeof visibleTo === 'object') ?? [];
  if (nearby === undefined || declared.some(([, { viewer }]) => viewer)) return;
  throw new TypeError(
    `${call}: game.replicate.${nearby} is visible within a distance, but no collection says where players look from. Give one viewer: true`,
  );
}

function requireCollection(call: string, name: string, rules: CollectionRules): void {
  if (!isPlainObject(rules as unknown)) fail(call, name, 'an object', rules);
  // prettier-ignore
  requireKnownOptions(`${call}: ${name}`, rules, [
    'id', 'owner', 'position', 'viewer', 'visibleTo', 'fields', 'priority',
  ]);
  const { id = 'id', owner, position, viewer = false, visibleTo = 'everyone' } = rules;
  const { fields = {}, priority = 1 } = rules;
  const need = (option: 'owner' | 'position', user: string): void => {
    if (rules[option] === undefined)
      throw new TypeError(`${call}: ${name}.${user} needs ${name}.${option}, which is not given`);
  };

  requireString(call, `${name}.id`, id);
  if (owner !== undefined) requireString(call, `${name}.owner`, owner);
  if (position !== undefined && !isPosition(position))
    fail(call, `${name}.position`, "two or three fields' names, or the path to a vector", position);
  requirePositive(call, `${name}.priority`, priority);
  requireOneOf(call, `${name}.viewer`, viewer, [true, false]);
  if (viewer) for (const option of ['owner', 'position'] as const) need(option, 'viewer');

  if (visibleTo === 'owner') need('owner', 'visibleTo');
  else if (visibleTo !== 'everyone') {
    if (!isPlainObject(visibleTo as unknown))
      fail(call, `${name}.visibleTo`, '"everyone", "owner" or { within }', visibleTo);
    requireKnownOptions(`${call}: ${name}.visibleTo`, visibleTo, ['within', 'margin']);
    const { within, margin = 0 } = visibleTo;
    requirePositive(call, `${name}.visibleTo.within`, within);
    requireNonNegative(call, `${name}.visibleTo.margin`, margin);
    need('position', 'visibleTo');
  }

  const requireRule = (path: string, rule: unknown, depth: number): void => {
    if (rule === 'owner') need('owner', path);
    else if (typeof rule === 'number') requirePositive(call, `${name}.${path}`, rule);
    else if (isPlainObject(rule) && depth < MAX_DEPTH)
      for (const [key, inner] of Object.entries(rule))
        requireRule(`${path}.${key}`, inner, depth + 1);
    else if (rule !== 'never')
      fail(call, `${name}.${path}`, 'a precision, "never", "owner" or an object of those', rule);
  };
  if (!isPlainObject(fields as unknown)) fail(call, `${name}.fields`, 'an object', fields);
  requireRule('fields', fields, 0);
  if (Object.hasOwn(fields, id))
    fail(call, `${name}.fields.${id}`, "left out, since an item's id is sent as it is", fields[id]);
}

function isPosition(position: unknown): boolean {
  const isName = (name: unknown): boolean => typeof name === 'string' && name !== '';
  if (!Array.isArray(position)) return isName(position);
  return (position.length === 2 || position.length === 3) && position.every(isName);
}
