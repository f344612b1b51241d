/**
 * What became of a command: the tick whose rules took it, or why it was refused. The outcome is
 * 'unknown' if the command was sent, and the connection ended for good before the answer came.
 */
export type CommandOutcome =
  | { readonly status: 'applied'; readonly tick: number }
  | Refusal
  | { readonly status: 'unknown'; readonly reason: string };

export interface Refusal {
  readonly status: 'refused';
  /** Text for the sender. A parser's message may quote what was sent. */
  readonly reason: string;
}

/** A longer reason is cut to this many characters. */
export const MAX_REASON_LENGTH = 200;

export function refusal(reason: string): Refusal {
  if (reason.length <= MAX_REASON_LENGTH) return { status: 'refused', reason };
  // The cut must not fall inside a surrogate pair.
  const start = reason.slice(0, MAX_REASON_LENGTH - 1).replace(/[\ud800-\udbff]$/, '');
  return { status: 'refused', reason: `${start}…` };
}

export function refusalOfSpectator(): Refusal {
  return refusal('a spectator cannot send commands');
}

export function isRefusal(value: unknown): value is Refusal {
  return (value as Partial<Refusal> | undefined)?.status === 'refused';
}
