/**
 * Why a client asks for a room that is full: to watch, or to take back a seat that came from a save.
 * The client states it as an option of `joinById`, such as `{ spectate: true }`.
 */
export type Purpose = 'spectate' | 'returning';

export function purposeOf(options: unknown): Purpose | undefined {
  const stated = Object(options) as Partial<Record<Purpose, unknown>>;
  if (stated.spectate === true) return 'spectate';
  return stated.returning === true ? 'returning' : undefined;
}
