import { describe } from '../internal/check';
import { isText, isWhole, MAX_TEXT } from './messages';
import { NET_FAULTS, NetError, type NetFault } from './net-error';

/** Raised with any change to a message that an earlier release would misread. */
export const PROTOCOL = 1;

/** The first fields of a greeting. They stay in every protocol, so that a refusal is always clear. */
export const IDENTITY = { protocol: isWhole, id: isText, version: isWhole } as const;

/** The fields of a goodbye, which stay too. */
export const REASON = { fault: isText, reason: isText } as const;

interface Identity {
  readonly protocol: number;
  readonly id: string;
  readonly version: number;
}

export function identityOf({ id, version }: Omit<Identity, 'protocol'>): Identity {
  return { protocol: PROTOCOL, id, version };
}

/** Throws unless a newcomer speaks our protocol and runs our game. The words are for the newcomer. */
export function requireIdentity(game: Omit<Identity, 'protocol'>, theirs: Identity): void {
  if (theirs.protocol !== PROTOCOL) {
    throw new NetError(
      'protocol',
      `the host speaks protocol ${PROTOCOL}, not ${theirs.protocol}. Use one release of tickstream`,
    );
  }
  if (theirs.id !== game.id || theirs.version !== game.version) {
    const show = ({ id, version }: typeof game): string => `${describe(id)} version ${version}`;
    throw new NetError('game', `the host runs ${show(game)}, not ${show(theirs)}`);
  }
}

export function toReason({ fault, message }: NetError): { fault: string; reason: string } {
  return { fault, reason: message.slice(0, MAX_TEXT) };
}

/** A fault that only a later release knows counts as 'closed'. */
export function fromReason(call: string, goodbye: { fault: string; reason: string }): NetError {
  const fault: NetFault = NET_FAULTS.find((known) => known === goodbye.fault) ?? 'closed';
  return new NetError(fault, `${call}: ${goodbye.reason}`);
}
