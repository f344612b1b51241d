// The adapter reads two of a room's messages as they pass: the welcome and the goodbye.
import { type HostMessage, hostMessages, isGoodbye, type Welcome } from '../../net/session';

export function welcomeIn(bytes: Uint8Array): Welcome | undefined {
  const message = read(bytes);
  return message?.type === 'welcome' ? message : undefined;
}

/** Whether a message is the goodbye of a room that has ended. */
export function isEndOfMatch(bytes: Uint8Array): boolean {
  const message = isGoodbye(bytes) ? read(bytes) : undefined;
  return message?.type === 'goodbye' && (message.fault === 'closed' || message.fault === 'failed');
}

/**
 * Returns undefined for a message that cannot be read here. The match reads or refuses that
 * message.
 */
function read(bytes: Uint8Array): HostMessage | undefined {
  try {
    return hostMessages.read(bytes);
  } catch {
    return undefined;
  }
}
