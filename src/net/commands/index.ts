// The command channel. It carries commands from a guest to its host, in order and exactly once,
// and carries their outcomes back. Start at command-sender.ts or command-receiver.ts. Both are
// plain state machines, which session/ connects to a transport.
//
//     guest: CommandSender                          host: CommandReceiver
//       ◀── welcome: channel id, received 0 ──────
//       ── commands 0 1 ──────── ✗                    lost, or cut off with its connection
//       ── commands 0 1 2 ───────────────────────▶    queued until the driver takes them
//       ◀── outcomes: received 3 ─────────────────    the guest stops repeating them
//       ◀── outcomes 0 1 2 ───────────────────────    the driver has settled them
//       ── commands: settled 3 ──────────────────▶    the host forgets those outcomes
//       ◀── outcomes, with the channel id ────────    the last report, once the seat has gone
//
// A channel joins one page to one seat, over any number of connections. Its commands are numbered
// from 0, and each end accepts only the next number, so a repeat does no harm. A reloaded page gets
// a new channel, so its numbers cannot collide with those of the old page.
//
// A guest keeps each command until its outcome arrives. A host that is restored from an old save
// therefore gets the unsettled commands again, and skips the numbers that the guest has settled.
//
// Over a reliable transport, nothing is repeated within a connection. An idle channel is silent.
export {
  type ChannelOffer,
  CHANNEL_OFFER,
  type Command,
  COMMANDS_MESSAGE,
  type CommandsMessage,
  MAX_PENDING_COMMANDS,
  OUTCOMES_MESSAGE,
  type OutcomesMessage,
} from './command-protocol';
export {
  CommandReceiver,
  isSavedChannel,
  type ReceivedCommand,
  type SavedChannel,
} from './command-receiver';
export { CommandSender, type SentCommand } from './command-sender';
