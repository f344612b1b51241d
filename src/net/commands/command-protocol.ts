// The messages of the command channel, and the limits on which its ends agree. index.ts has a
// diagram.
import { type CommandOutcome, MAX_COMMAND_BYTES, refusal } from '../../sim/commands';
import {
  type Conversion,
  decode,
  encode,
  isBytes,
  isText,
  isTick,
  isWhole,
  listOf,
  type MessageOf,
  optional,
  orNull,
  structOf,
} from '../wire';

/** A command as the channel carries it. The drivers check its type and its data. */
export interface Command {
  readonly type: string;
  readonly data: unknown;
  /** The tick in which the sender would like the command to be applied. */
  readonly tick?: number | undefined;
}

/** The longest command on the wire: the longest data that a game takes, and a type. */
export const MAX_ENCODED_BYTES = MAX_COMMAND_BYTES + 256;
/** The most commands of one guest that may wait for their outcomes. */
export const MAX_PENDING_COMMANDS = 256;
export const TOO_MANY_PENDING = `${MAX_PENDING_COMMANDS} commands are waiting already`;
/** A message of this size fits in one packet. A single command or outcome may be longer. */
export const BATCH_BYTES = 1100;
/** The most that a message spends on its own fields, and on those of each item in it. */
export const HEADER_BYTES = 32;
export const ITEM_HEADER_BYTES = 16;
/** How long an end waits for an acknowledgement over an unreliable transport. */
export const RESEND_INTERVAL_MS = 120;

/** An outcome is its tick on the wire, or else its status and its reason. */
const OUTCOME: Conversion<CommandOutcome> = {
  accepts: (wire) =>
    isTick(wire) ||
    (Array.isArray(wire) && (wire[0] === 'refused' || wire[0] === 'unknown') && isText(wire[1])),
  fromWire: (wire: number | ['refused' | 'unknown', string]) =>
    typeof wire === 'number'
      ? { status: 'applied', tick: wire }
      : { status: wire[0], reason: wire[1] },
  toWire: (outcome) =>
    outcome.status === 'applied' ? outcome.tick : [outcome.status, outcome.reason],
};

/** The part of a welcome that opens a channel, or resumes it. */
export interface ChannelOffer {
  readonly id: string;
  /** How many of the channel's commands the host has. */
  readonly received: number;
  /** The longest command that the host takes. */
  readonly maxBytes: number;
}

export const CHANNEL_OFFER: Conversion<ChannelOffer> = /* @__PURE__ */ structOf({
  id: isText,
  received: isTick,
  maxBytes: isWhole,
});

export const COMMANDS_MESSAGE = [
  20,
  {
    /** How many outcomes the guest has. */
    settled: isTick,
    /** The number of the first command in the list. */
    first: isTick,
    commands: /* @__PURE__ */ listOf(
      /* @__PURE__ */ structOf({ tick: /* @__PURE__ */ orNull(isTick), bytes: isBytes }),
    ),
  },
] as const;

export const OUTCOMES_MESSAGE = [
  21,
  {
    /** How many commands the host has. */
    received: isTick,
    /** The number of the command that the first outcome belongs to. */
    first: isTick,
    outcomes: /* @__PURE__ */ listOf(OUTCOME),
    /** The channel's id, in its last report. No command past `received` will ever be applied. */
    closed: /* @__PURE__ */ optional(isText),
  },
] as const;

export type CommandsMessage = MessageOf<{ commands: typeof COMMANDS_MESSAGE }>;
export type OutcomesMessage = MessageOf<{ outcomes: typeof OUTCOMES_MESSAGE }>;

/** Encodes a command's type and data. Throws unless the data is plain. */
export function encodeCommand({ type, data }: Command): Uint8Array {
  return encode(data === undefined ? [type] : [type, data]);
}

/** Decodes a command's type and data. Returns undefined for any other bytes. */
export function decodeCommand(bytes: Uint8Array): Command | undefined {
  try {
    const parts = decode(bytes);
    return Array.isArray(parts) && isText(parts[0])
      ? { type: parts[0], data: parts[1] as unknown }
      : undefined;
  } catch {
    return undefined;
  }
}

export function sizeRefusal({ length }: Uint8Array, maxBytes: number): CommandOutcome {
  return refusal(`the command is too large: it takes ${length} bytes, and ${maxBytes} fit`);
}

/** Counts the items from the start of a list that fit in one message. One item always fits. */
export function countBatch<T>(
  items: readonly T[],
  bytesOf: (item: T) => number,
  maxBytes: number,
): number {
  let total = 0;
  const firstOver = items.findIndex(
    (item) => (total += bytesOf(item) + ITEM_HEADER_BYTES) > maxBytes,
  );
  return firstOver < 0 ? items.length : Math.max(firstOver, 1);
}
