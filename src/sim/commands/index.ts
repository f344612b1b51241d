// The door through which commands, profiles and settings enter the rules. Start at check.ts.
//
//     sender                         authority                        every runner
//     data ── packCommand ── text ── checkCommand (parser) ── text ── a fresh copy for the rules
//
// A parser runs on what was sent, and never on its own output. What has passed the door is text, so
// the rules cannot change a recorded input.

export { CommandAllowance, COMMAND_BURST, COMMANDS_PER_SECOND } from './allowance';
export {
  checkCommand,
  checkProfile,
  findCommandFault,
  packCommand,
  packProfile,
  parseResult,
  requireProfile,
  requireProfiles,
  requireSettings,
  type Sender,
} from './check';
export {
  type CommandOutcome,
  isRefusal,
  MAX_REASON_LENGTH,
  type Refusal,
  refusal,
  refusalOfSpectator,
} from './outcome';
export {
  findPackedFault,
  MAX_COMMAND_BYTES,
  MAX_PROFILE_BYTES,
  MAX_SERVER_COMMAND_BYTES,
  MAX_SETTINGS_BYTES,
  packData,
  unpackData,
} from './packed-data';
