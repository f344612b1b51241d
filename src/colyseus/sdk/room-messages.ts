// The adapter reads three of a room's messages as they pass: the hello, the welcome and the goodbye.
import {
  type Goodbye,
  guestMessages,
  type HostMessage,
  hostMessages,
  isGoodbye,
  type WelcomeMessage,
} from '../../net/session';

/** Whether a client's message asks for a seat. */
export function isPlayersHello(bytes: Uint8Array): boolean {
  try {
    const message = guestMessages.read(bytes);
    return message.type === 'hello' && message.spectate !== true;
  } catch {
    return false;
  }
}

export function welcomeIn(bytes: Uint8Array): WelcomeMessage | undefined {
  const message = read(bytes);
  return message?.type === 'welcome' ? message : undefined;
}

/** Whether a message is the goodbye of a room that has ended. */
export function isEndOfMatch(bytes: Uint8Array): boolean {
  const goodbye = goodbyeIn(bytes);
  return !goodbye?.mayPass && (goodbye?.fault === 'closed' || goodbye?.fault === 'failed');
}

/** Whether a message is the goodbye of a room that has been saved, and will be back. */
export function isRestart(bytes: Uint8Array): boolean {
  const goodbye = goodbyeIn(bytes);
  return goodbye?.fault === 'closed' && goodbye.mayPass === true;
}

function goodbyeIn(bytes: Uint8Array): Goodbye | undefined {
  const message = isGoodbye(bytes) ? read(bytes) : undefined;
  return message?.type === 'goodbye' ? message : undefined;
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
