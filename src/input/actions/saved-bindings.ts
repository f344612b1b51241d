// The text of `actions.save()`. Players' browsers hold such texts, so every version stays readable.
//
//     version 1    { "version": 1, "bindings": [{ "action": "jump", "binding": { … } }] }
//     no version   { "jump": { … } }, which is JSON.stringify(actions.bindings)
//
// Version 1 is a list, because an action that has changed its kind has a binding of each kind.

import { describe, fail, requireObject } from '../../internal/validate';
import { type Binding, readBinding, requireKnownFields } from './bindings';

const VERSION = 1;
const DAMAGED = 'createActions: the saved bindings are damaged';

/** A binding that the player has chosen, with its action's name. */
export interface SavedBinding {
  readonly action: string;
  readonly binding: Binding;
}

/** The player's own bindings, those that this version of the game cannot use among them. */
export class SavedBindings {
  readonly #defaults: ReadonlyMap<string, Binding>;
  #entries: readonly SavedBinding[];

  constructor(defaults: ReadonlyMap<string, Binding>, text: string | null | undefined) {
    this.#defaults = defaults;
    this.#entries = text === null || text === undefined ? [] : parse(text);
  }

  /** Each action's binding: the player's, or else the default. */
  resolve(): Map<string, Binding> {
    const bindings = new Map(this.#defaults);
    for (const entry of this.#entries) {
      if (this.#isUsable(entry)) bindings.set(entry.action, entry.binding);
    }
    return bindings;
  }

  unused(): SavedBinding[] {
    return this.#entries.filter((entry) => !this.#isUsable(entry));
  }

  /** Notes a choice. An action that is back at its default follows the defaults of later versions. */
  set(action: string, binding: Binding): void {
    const others = this.#entries.filter((each) => !isSameAction(each, { action, binding }));
    const isDefault = canonical(binding) === canonical(this.#defaults.get(action)!);
    this.#entries = isDefault ? others : [...others, { action, binding }];
  }

  toText(): string {
    return JSON.stringify({ version: VERSION, bindings: this.#entries });
  }

  #isUsable({ action, binding }: SavedBinding): boolean {
    return this.#defaults.get(action)?.kind === binding.kind;
  }
}

function parse(text: string): SavedBinding[] {
  if (typeof text !== 'string') fail('createActions', 'saved', 'a text, or null', text);
  let data: Record<string, unknown>;
  try {
    // `trim` removes a byte-order mark too.
    data = JSON.parse(text.trim()) as typeof data;
  } catch (cause) {
    throw new SyntaxError(`${DAMAGED}: they are not JSON (${(cause as Error).message})`, { cause });
  }
  requireObject(DAMAGED, 'their JSON', data);

  // In a text without a version, "version" and "bindings" may be the names of actions.
  const hasVersion = typeof data.version === 'number' || Array.isArray(data.bindings);
  const entries = hasVersion
    ? entriesOf(data)
    : Object.entries(data).map(([action, binding]) => ({ action, binding: binding as Binding }));
  const checked = entries.map(({ action, binding }) =>
    Object.freeze({ action, binding: readBinding(DAMAGED, action, binding) }),
  );
  const twice = checked.find((a, i) => checked.findIndex((b) => isSameAction(a, b)) < i);
  if (twice) throw new TypeError(`${DAMAGED}: ${describe(twice.action)} is in them twice`);
  return checked;
}

function entriesOf(data: Record<string, unknown>): SavedBinding[] {
  const { version, bindings } = data;
  if (Number.isInteger(version) && (version as number) > VERSION) {
    throw new RangeError(
      `createActions: the saved bindings have version ${describe(version)}, and this release reads up to ${VERSION}`,
    );
  }
  if (version !== VERSION) fail(DAMAGED, 'version', String(VERSION), version);
  requireKnownFields(DAMAGED, 'their JSON', data, ['version', 'bindings']);
  if (!Array.isArray(bindings)) fail(DAMAGED, 'bindings', 'an array', bindings);
  return (bindings as SavedBinding[]).map((entry, i) => {
    const path = `bindings[${i}]`;
    requireObject(DAMAGED, path, entry);
    requireKnownFields(DAMAGED, path, entry, ['action', 'binding']);
    if (typeof entry.action !== 'string') fail(DAMAGED, `${path}.action`, 'a name', entry.action);
    return entry;
  });
}

function isSameAction(a: SavedBinding, b: SavedBinding): boolean {
  return a.action === b.action && a.binding.kind === b.binding.kind;
}

/** A binding's JSON, with the fields in one order. */
function canonical(binding: Binding): string {
  const fields = [binding, ...binding.sources].flatMap((each) =>
    typeof each === 'string' ? [] : Object.keys(each),
  );
  return JSON.stringify(binding, fields.sort());
}
