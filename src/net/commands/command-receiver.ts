import {
  CommandAllowance,
  type CommandOutcome,
  MAX_REASON_LENGTH,
  refusal,
} from '../../sim/commands';
import { isText, isTick } from '../wire';
import {
  BATCH_BYTES,
  type ChannelOffer,
  type Command,
  type CommandsMessage,
  countBatch,
  decodeCommand,
  HEADER_BYTES,
  ITEM_HEADER_BYTES,
  MAX_ENCODED_BYTES,
  MAX_PENDING_COMMANDS,
  type OutcomesMessage,
  RESEND_INTERVAL_MS,
  sizeRefusal,
  TOO_MANY_PENDING,
} from './command-protocol';

/** A command that has reached the host. Its data has not been checked. */
export interface ReceivedCommand extends Command {
  /** Gives the sender its outcome. Only the first call counts. */
  settle(outcome: CommandOutcome): void;
}

/** A channel in a save. It has no unsettled command, since the guest sends those again. */
export interface SavedChannel {
  readonly id: string;
  /** The number of the command that the first outcome belongs to. */
  readonly first: number;
  readonly outcomes: readonly CommandOutcome[];
}

/** The place for one command's outcome. */
interface Slot {
  outcome: CommandOutcome | undefined;
}

/**
 * The host's end of the command channel.
 *
 *     numbers   0 ········· acknowledged ·········· settled ··················· received
 *               forgotten   the outcome is known    queued, or with the driver
 */
export class CommandReceiver {
  readonly id: string;
  readonly #messageBytes: number;
  /** The allowance counts milliseconds, and not ticks, so that it also fills in a paused game. */
  #allowance = new CommandAllowance(1000);
  /** The commands that the driver has yet to take. */
  #queue: ReceivedCommand[] = [];
  /** One slot for each command from `#acknowledged` on. */
  readonly #slots: Slot[];
  /** How many outcomes the guest is known to have. */
  #acknowledged: number;
  /** How many outcomes have been sent on the present connection. */
  #sent = 0;
  /** When the outcomes that are on their way count as lost. */
  #resendAt = 0;
  #owesAcknowledgement = false;

  /**
   * @param channel - A new channel's id, or a saved channel.
   * @param messageBytes - The longest message that the host takes.
   */
  constructor(channel: string | SavedChannel, messageBytes: number) {
    const saved = typeof channel === 'string' ? { id: channel, first: 0, outcomes: [] } : channel;
    this.id = saved.id;
    this.#acknowledged = saved.first;
    this.#slots = saved.outcomes.map((outcome) => ({ outcome }));
    this.#messageBytes = messageBytes;
  }

  get offer(): ChannelOffer {
    return { id: this.id, received: this.#received, maxBytes: this.#maxBytes };
  }

  /** Whether a message may be due. */
  get isBusy(): boolean {
    return this.#slots.length > 0 || this.#owesAcknowledgement;
  }

  /** How many commands, from the first on, have an outcome. */
  get settled(): number {
    const index = this.#slots.findIndex(({ outcome }) => !outcome);
    return index < 0 ? this.#received : this.#acknowledged + index;
  }

  /** Opens the channel of the seat's next page. The queue and the allowance stay with the seat. */
  handOver(id: string): CommandReceiver {
    const next = new CommandReceiver(id, this.#messageBytes);
    [next.#queue, next.#allowance] = [this.#queue.splice(0), this.#allowance];
    return next;
  }

  /** Starts on a new connection. */
  connect(): void {
    this.#sent = this.#acknowledged;
  }

  receive({ settled, first, commands }: CommandsMessage, now: number): void {
    if (settled > this.#acknowledged) {
      // After a restore from an old save, this skips the numbers that the save has not seen.
      this.#slots.splice(0, settled - this.#acknowledged);
      this.#acknowledged = settled;
      this.#resendAt = now + RESEND_INTERVAL_MS;
    }
    this.#owesAcknowledgement ||= commands.length > 0;
    if (first > this.#received) return;
    for (const { tick, bytes } of commands.slice(this.#received - first)) {
      if (this.#slots.length >= MAX_PENDING_COMMANDS) return;
      const slot: Slot = { outcome: undefined };
      this.#slots.push(slot);
      slot.outcome = this.#enqueue(bytes, tick ?? undefined, slot, now);
    }
  }

  /** Takes commands from the queue in order, and stops at the first that is not due. */
  take(isDue?: (command: Command) => boolean): ReceivedCommand[] {
    if (!this.#queue.length) return [];
    const waiting = isDue ? this.#queue.findIndex((command) => !isDue(command)) : -1;
    return this.#queue.splice(0, waiting < 0 ? Infinity : waiting);
  }

  /** Returns a message that is due on the present connection. Call it until it returns none. */
  nextMessage(now: number, isReliable: boolean): OutcomesMessage | undefined {
    const isOverdue = !isReliable && now >= this.#resendAt;
    const sent = isOverdue ? this.#acknowledged : Math.max(this.#sent, this.#acknowledged);
    const message = this.#messageFrom(sent);
    const { length } = message.outcomes;
    // Over a reliable transport, the guest repeats nothing, so it needs no acknowledgement.
    const isDue = length > 0 || (this.#owesAcknowledgement && !isReliable);
    this.#owesAcknowledgement = false;
    if (length && sent === this.#acknowledged) this.#resendAt = now + RESEND_INTERVAL_MS;
    this.#sent = sent + length;
    return isDue ? message : undefined;
  }

  /** Refuses the commands that the driver has not taken, since their seat has gone. */
  refuseQueued(reason: string): void {
    for (const command of this.take()) command.settle(refusal(reason));
  }

  /** Settles every command, since the match has ended. */
  close(reason: string): void {
    this.refuseQueued(reason);
    for (const slot of this.#slots) slot.outcome ??= shorten({ status: 'unknown', reason });
  }

  /** The messages that tell a guest all that is known of a channel that takes no more commands. */
  lastReport(): OutcomesMessage[] {
    const messages: OutcomesMessage[] = [];
    let first = this.#acknowledged;
    do {
      const message = this.#messageFrom(first);
      messages.push({ ...message, closed: this.id });
      first += message.outcomes.length;
    } while (first < this.settled);
    return messages;
  }

  save(): SavedChannel {
    const first = this.#acknowledged;
    return { id: this.id, first, outcomes: this.#outcomesFrom(first) };
  }

  get #received(): number {
    return this.#acknowledged + this.#slots.length;
  }

  /** A command must also fit in a message, or it would cost its sender the seat. */
  get #maxBytes(): number {
    const room = Math.max(this.#messageBytes - HEADER_BYTES - ITEM_HEADER_BYTES, 0);
    return Math.min(MAX_ENCODED_BYTES, room);
  }

  /** Queues a command for the driver, or returns its refusal. */
  #enqueue(
    bytes: Uint8Array,
    tick: number | undefined,
    slot: Slot,
    now: number,
  ): CommandOutcome | undefined {
    if (bytes.length > this.#maxBytes) return sizeRefusal(bytes, this.#maxBytes);
    if (this.#queue.length >= MAX_PENDING_COMMANDS) return refusal(TOO_MANY_PENDING);
    const overRate = this.#allowance.take(now);
    if (overRate) return overRate;
    const command = decodeCommand(bytes);
    if (!command) return refusal('the command is not plain data');
    const settle = (outcome: CommandOutcome): void => void (slot.outcome ??= shorten(outcome));
    this.#queue.push({ ...command, tick, settle });
    return undefined;
  }

  #outcomesFrom(first: number): CommandOutcome[] {
    const slots = this.#slots.slice(first - this.#acknowledged, this.settled - this.#acknowledged);
    return slots.map(({ outcome }) => outcome!);
  }

  #messageFrom(first: number): OutcomesMessage {
    const known = this.#outcomesFrom(first);
    const outcomes = known.slice(0, countBatch(known, maxSizeOf, BATCH_BYTES));
    return { type: 'outcomes', received: this.#received, first, outcomes };
  }
}

/** A UTF-16 code unit takes up to three bytes in UTF-8. */
function maxSizeOf(outcome: CommandOutcome): number {
  return outcome.status === 'applied' ? 0 : 3 * outcome.reason.length;
}

/** Cuts a reason to the length that a message may have. */
function shorten(outcome: CommandOutcome): CommandOutcome {
  return outcome.status === 'applied'
    ? outcome
    : { status: outcome.status, reason: outcome.reason.slice(0, MAX_REASON_LENGTH) };
}

export function isSavedChannel(value: unknown): value is SavedChannel {
  const { id, first, outcomes } = (value ?? {}) as Record<string, unknown>;
  return (
    isText(id) &&
    isTick(first) &&
    Array.isArray(outcomes) &&
    outcomes.length <= MAX_PENDING_COMMANDS &&
    outcomes.every(isOutcome)
  );
}

function isOutcome(value: unknown): value is CommandOutcome {
  const { status, tick, reason } = (value ?? {}) as Record<string, unknown>;
  if (status === 'applied') return isTick(tick);
  return (status === 'refused' || status === 'unknown') && isText(reason);
}
