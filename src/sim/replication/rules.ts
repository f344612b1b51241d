import type { CollectionRules, FieldRule } from '../definition';

/** One collection's rules, with their defaults filled in. */
export interface CheckedRules {
  readonly name: string;
  /** Undefined if the game names no field. A list then uses 'id'. */
  readonly id: string | undefined;
  readonly owner: string | undefined;
  /** The path to the object that holds an item's coordinates, and their names in it. */
  readonly position: { readonly path: readonly string[]; readonly axes: Axes } | undefined;
  readonly isViewer: boolean;
  readonly visibleTo: 'everyone' | 'owner' | { readonly enter: number; readonly leave: number };
  readonly fields: FieldRule;
  readonly priority: number;
}

type Axes = readonly [string, string, (string | undefined)?];

/** The default margin, as a share of the distance. */
const MARGIN_SHARE = 0.1;

/** Lists a game's collections by name, so that a server and its clients number them alike. */
export function rulesOf(replicate: object = {}): CheckedRules[] {
  return Object.keys(replicate)
    .sort()
    .map((name) => withDefaults(name, (replicate as Record<string, CollectionRules>)[name]!));
}

function withDefaults(name: string, rules: CollectionRules): CheckedRules {
  const { id, owner, position, visibleTo = 'everyone', fields = {}, priority = 1 } = rules;
  return {
    name,
    id,
    owner,
    position:
      typeof position === 'string'
        ? { path: position.split('.'), axes: ['x', 'y', 'z'] }
        : position && { path: [], axes: position },
    isViewer: rules.viewer ?? false,
    visibleTo:
      typeof visibleTo === 'string'
        ? visibleTo
        : {
            enter: visibleTo.within,
            leave: visibleTo.within + (visibleTo.margin ?? visibleTo.within * MARGIN_SHARE),
          },
    fields,
    priority,
  };
}

/** How much of an item a viewer gets. An exact item is unrounded, and an owned one has more fields. */
export type Detail = typeof ROUNDED | typeof EXACT | typeof OWNED;
export const ROUNDED = 0;
export const EXACT = 1;
export const OWNED = 2;

/** The rule for a field of a value that has `rule`. A precision holds for every number within. */
export function ruleFor(rule: FieldRule | undefined, key: string): FieldRule | undefined {
  if (typeof rule !== 'object') return typeof rule === 'number' ? rule : undefined;
  return Object.hasOwn(rule, key) ? rule[key] : undefined;
}

export function isHidden(rule: FieldRule | undefined, detail: Detail): boolean {
  return rule === 'never' || (rule === 'owner' && detail !== OWNED);
}

/** The precision to round to, or 0 for none. */
export function precisionOf(rule: FieldRule | undefined, detail: Detail): number {
  return typeof rule === 'number' && detail === ROUNDED ? rule : 0;
}
