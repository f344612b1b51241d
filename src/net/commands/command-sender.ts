import { RateLimiter } from '../../internal/util';
import { type CommandOutcome, refusal } from '../../sim/commands';
import {
  BATCH_BYTES,
  type ChannelOffer,
  type Command,
  type CommandsMessage,
  countBatch,
  encodeCommand,
  ITEM_HEADER_BYTES,
  MAX_PENDING_COMMANDS,
  type OutcomesMessage,
  RESEND_INTERVAL_MS,
  sizeRefusal,
  TOO_MANY_PENDING,
} from './command-protocol';

/** Commands share messages past this rate, so that a flood stays within the limit `messageRate`. */
const MAX_MESSAGES_PER_SECOND = 30;
/** The most messages that are repeated at once over an unreliable transport. */
const MAX_BATCHES_IN_FLIGHT = 4;

/** A command that a guest has handed to its channel. */
export interface SentCommand extends Command {
  /** How many commands precede this one in its channel. A welcome may change the number. */
  readonly number: number;
}

interface PendingCommand extends SentCommand {
  number: number;
  readonly bytes: Uint8Array;
  /** Whether the host may have the command. */
  wasSent: boolean;
  readonly onOutcome: (outcome: CommandOutcome) => void;
}

type Verdict = readonly [PendingCommand, CommandOutcome];

/**
 * A guest's end of the command channel. Every command gets exactly one outcome.
 *
 *     numbers   0 ··········· settled ··········· received ··········· sent ···········
 *               forgotten     await an outcome    on their way         not yet sent
 */
export class CommandSender {
  /** The commands from `#settled` on. */
  #pending: PendingCommand[] = [];
  #channel: ChannelOffer | undefined;
  #settled = 0;
  #received = 0;
  #sent = 0;
  /** When the commands that are on their way count as lost. */
  #resendAt = 0;
  #owesAcknowledgement = false;
  /** Whether the host has reported on another channel, and so knows nothing of this one. */
  #isForgotten = false;
  /** Why no more commands can be sent, once that is so. */
  #closeReason: string | undefined;
  readonly #messageRate = new RateLimiter(MAX_MESSAGES_PER_SECOND);

  get channelId(): string | undefined {
    return this.#channel?.id;
  }

  /** Whether a message may be due. */
  get isBusy(): boolean {
    return this.#pending.length > 0 || this.#owesAcknowledgement;
  }

  /** Whether the host may still have an outcome to give. */
  get awaitsOutcome(): boolean {
    return !this.#isForgotten && this.#pending.some(({ wasSent }) => wasSent);
  }

  /** Queues a command. A command that cannot be sent is refused before this call returns. */
  add(command: Command, onOutcome: (outcome: CommandOutcome) => void): SentCommand {
    const { type, data, tick } = command;
    const number = this.#settled + this.#pending.length;
    const bytes = this.#encode(command);
    if (!(bytes instanceof Uint8Array)) {
      onOutcome(bytes);
      return { type, data, tick, number };
    }
    const pending = { type, data, tick, number, bytes, wasSent: false, onOutcome };
    this.#pending.push(pending);
    return pending;
  }

  /**
   * Starts on a new connection.
   *
   * @param hasLapsed - Whether the commands were meant for a seat that the guest has since lost.
   */
  connect(offer: ChannelOffer, hasLapsed: boolean): void {
    const isResumed = offer.id === this.#channel?.id;
    this.#channel = offer;
    this.#isForgotten = false;
    if (!isResumed) this.#settled = 0;
    const kept = isResumed ? this.#clamp(offer.received) - this.#settled : 0;
    const verdicts: Verdict[] = [];
    this.#pending = this.#pending.filter((command, index) => {
      if (index < kept) return true;
      if (isResumed) command.wasSent = false;
      if (!isResumed && (hasLapsed || command.wasSent)) {
        verdicts.push([command, abandon(command, 'the seat was lost')]);
      } else if (command.bytes.length > offer.maxBytes) {
        verdicts.push([command, sizeRefusal(command.bytes, offer.maxBytes)]);
      } else return true;
      return false;
    });
    this.#pending.forEach((command, index) => (command.number = this.#settled + index));
    this.#received = this.#sent = this.#settled + kept;
    // The host repeats the outcomes that the guest has not acknowledged.
    this.#owesAcknowledgement = false;
    report(verdicts);
  }

  /** Takes a message from the present connection, or a channel's last report from any. */
  receive({ received, first, outcomes, closed }: OutcomesMessage, now: number): void {
    if (closed !== undefined && closed !== this.#channel?.id) {
      this.#isForgotten = true;
      return;
    }
    if (this.#clamp(received) > this.#received) {
      this.#received = this.#clamp(received);
      this.#resendAt = now + RESEND_INTERVAL_MS;
    }
    if (closed !== undefined) {
      for (const command of this.#pending) command.wasSent &&= command.number < received;
    }
    this.#owesAcknowledgement ||= outcomes.length > 0;
    const fresh = first <= this.#settled ? outcomes.slice(this.#settled - first) : [];
    const settled = this.#pending.splice(0, fresh.length);
    this.#settled += settled.length;
    this.#received = Math.max(this.#received, this.#settled);
    this.#sent = Math.max(this.#sent, this.#received);
    report(settled.map((command, index) => [command, fresh[index]!]));
  }

  /** Returns a message that is due on the present connection. Call it until it returns none. */
  nextMessage(now: number, isReliable: boolean): CommandsMessage | undefined {
    if (!this.#channel) return undefined;
    if (!isReliable && now >= this.#resendAt) this.#sent = this.#received;
    const { first, batch } = this.#nextBatch(this.#channel, isReliable);
    // Over a reliable transport, the next command acknowledges the outcomes.
    if (!batch.length && (isReliable || !this.#owesAcknowledgement)) return undefined;
    if (!this.#messageRate.trySpend(1, now)) return undefined;

    if (batch.length && first === this.#received) this.#resendAt = now + RESEND_INTERVAL_MS;
    this.#sent = first + batch.length;
    this.#owesAcknowledgement = false;
    for (const command of batch) command.wasSent = true;
    const commands = batch.map(({ tick, bytes }) => ({ tick: tick ?? null, bytes }));
    return { type: 'commands', settled: this.#settled, first, commands };
  }

  /** Gives every pending command its outcome, and refuses all later commands. */
  close(reason: string): void {
    this.#closeReason ??= reason;
    report(this.#pending.splice(0).map((command) => [command, abandon(command, reason)]));
  }

  #encode(command: Command): Uint8Array | CommandOutcome {
    if (this.#closeReason !== undefined) return refusal(this.#closeReason);
    if (this.#pending.length >= MAX_PENDING_COMMANDS) return refusal(TOO_MANY_PENDING);
    try {
      const bytes = encodeCommand(command);
      const maxBytes = this.#channel?.maxBytes ?? Infinity;
      return bytes.length > maxBytes ? sizeRefusal(bytes, maxBytes) : bytes;
    } catch (error) {
      return refusal(`the command is not plain data (${(error as Error).message})`);
    }
  }

  #nextBatch(
    { maxBytes }: ChannelOffer,
    isReliable: boolean,
  ): { first: number; batch: PendingCommand[] } {
    const batchBytes = Math.min(BATCH_BYTES, maxBytes + ITEM_HEADER_BYTES);
    const fitting = (from: number, bytes: number): PendingCommand[] => {
      const rest = this.#pending.slice(from - this.#settled);
      return rest.slice(0, countBatch(rest, sizeOf, bytes));
    };
    const batch = fitting(this.#sent, batchBytes);
    if (isReliable || !batch.length) return { first: this.#sent, batch };
    // A new command brings along those that may have been lost, so that it need not wait for them.
    const inFlight = this.#sent - this.#received;
    const withRepeats = fitting(this.#received, batchBytes);
    if (withRepeats.length > inFlight) return { first: this.#received, batch: withRepeats };
    const isWindowFull =
      fitting(this.#received, MAX_BATCHES_IN_FLIGHT * BATCH_BYTES).length <= inFlight;
    return { first: this.#sent, batch: isWindowFull ? [] : batch };
  }

  /** Limits a count from the host to the numbers of the pending commands. */
  #clamp(count: number): number {
    return Math.min(Math.max(count, this.#settled), this.#settled + this.#pending.length);
  }
}

const sizeOf = ({ bytes }: PendingCommand): number => bytes.length;

/** The outcome of a command that no host will answer. */
function abandon({ wasSent }: PendingCommand, reason: string): CommandOutcome {
  return { status: wasSent ? 'unknown' : 'refused', reason };
}

/** Calls the senders back. Do this last, since a callback may send another command. */
function report(verdicts: readonly Verdict[]): void {
  for (const [command, outcome] of verdicts) command.onOutcome(outcome);
}
