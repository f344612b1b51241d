// A list has no schema, so a room cannot refuse a rule of `replicate` for a field that does not
// exist, and a misspelt 'never' hides nothing. The field may also just be rare, so this is a warning.
import { isTable } from '../../columns/table';
import { isPlainObject } from '../../internal/data';
import { nearestName } from '../../internal/util';
import { describe } from '../../internal/validate';
import type { FieldRule } from '../definition';
import { type CheckedRules, rulesOf } from '../replication';
import type { SyncWarning } from './sync-error';

/** Finds the fields that a game's `replicate` names, and that no item has. */
export class UnmatchedRules {
  readonly #collections: readonly { readonly rules: CheckedRules; readonly met: MetFields }[];

  constructor(replicate: object | undefined) {
    this.#collections = rulesOf(replicate).map((rules) => ({
      rules,
      met: new MetFields(rules.fields),
    }));
  }

  /**
   * Notes the fields of the items in a state or a view.
   *
   * @param source - The state that a view is made from, if that has been noted.
   */
  note(state: unknown, source?: unknown): void {
    if (!isPlainObject(state)) return;
    for (const { rules, met } of this.#collections) {
      const collection = state[rules.name];
      if (isPlainObject(source) && collection === source[rules.name]) continue;
      met.note(isTable(collection) ? { ...collection.columns } : collection);
    }
  }

  toWarnings(): SyncWarning[] {
    const problems = this.#collections.flatMap(({ rules: { name, owner }, met }) => {
      const path = `replicate.${name}`;
      const unmatched = met.describeUnmatched(`${path}.fields`);
      if (owner === undefined || met.names.has(owner)) return unmatched;
      const problem = `${path}.owner is ${describe(owner)}, a field that no item ever had.`;
      return [`${problem} ${suggest(owner, [...met.names])}`, ...unmatched];
    });
    return problems.length ? [{ name: 'replicate', tick: 0, message: problems.join('\n') }] : [];
  }
}

/** The fields that were met in the objects to which one level of rules applies. */
class MetFields {
  readonly names = new Set<string>();
  /** Each field that has a rule, with what was met inside that field. */
  readonly #ruled: ReadonlyMap<string, MetFields>;

  constructor(rule: FieldRule | undefined) {
    const rules = typeof rule === 'object' ? Object.entries(rule) : [];
    this.#ruled = new Map(rules.map(([name, inner]) => [name, new MetFields(inner)]));
  }

  note(value: unknown): void {
    if (Array.isArray(value)) for (const element of value) this.note(element);
    else if (isPlainObject(value)) {
      for (const name of Object.keys(value)) {
        this.names.add(name);
        const inner = this.#ruled.get(name);
        if (inner && inner.#ruled.size) inner.note(value[name]);
      }
    }
  }

  describeUnmatched(path: string): string[] {
    const unruled = [...this.names].filter((name) => !this.#ruled.has(name));
    return [...this.#ruled].flatMap(([name, inner]) => {
      if (this.names.has(name)) return inner.describeUnmatched(`${path}.${name}`);
      const advice = name.includes('.')
        ? "Nest the rules for a field's own fields, as in { bag: { key: 'never' } }."
        : suggest(name, unruled);
      return `${path} has a rule for ${describe(name)}, a field that no item ever had, so the rule hid and rounded nothing. ${advice}`;
    });
  }
}

function suggest(name: string, candidates: readonly string[]): string {
  const meant = nearestName(name, candidates);
  if (meant !== undefined) return `Did you mean ${describe(meant)}?`;
  return 'Check the name, or give syncTest the ticks, inputs or commands that bring such an item.';
}
