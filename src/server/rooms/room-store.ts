import { requireFunction, requireObject } from '../../internal/validate';
import type { Answer } from '../ws';

/**
 * Keeps rooms' saves through a restart. Each method may be async, and the server never has two
 * calls for one name under way. A name is a client's text, so never use it as a path as it is.
 */
export interface RoomStore {
  /** Gives a room's save, or nothing if there is none. Throw if that cannot be told. */
  load(name: string): Answer<string | null | undefined>;
  /** Replaces a room's save. A crash must leave either the old text or the new one, whole. */
  save(name: string, text: string): unknown;
  /** Forgets the save of a room that has ended. There may be none. */
  delete(name: string): unknown;
  /**
   * Gives the names of all saves, which the server restores as it starts. Without `list`, a room is
   * restored when a client first asks for it.
   */
  list?(): Answer<Iterable<string>>;
  /**
   * Moves a save that cannot be restored to where `load` does not find it, which frees its name.
   * Without `setAside`, the save stays, and clients who ask for that room are refused.
   */
  setAside?(name: string): unknown;
}

export function requireStore(call: string, store: RoomStore): RoomStore {
  requireObject(call, 'store', store);
  for (const name of ['load', 'save', 'delete', 'list', 'setAside'] as const) {
    const method: unknown = Reflect.get(store, name);
    const isOptional = name === 'list' || name === 'setAside';
    if (method !== undefined || !isOptional) requireFunction(call, `store.${name}`, method);
  }
  return store;
}

/** The checked options for a store. */
export interface StoreSettings {
  readonly call: string;
  readonly store: RoomStore;
  readonly saveIntervalMs: number;
  /** How long a call may take before it is reported, and no longer waited for. */
  readonly timeoutMs: number;
}
