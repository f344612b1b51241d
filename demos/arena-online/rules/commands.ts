// A command's data has passed its parser by now. What is left to the rules is whether the command
// is allowed at this moment, and what it does.
import type { Command, Context } from 'tickstream/sim';
import type { ArenaEvent } from '../../arena/rules/state';
import { isInLobby } from './lobby';
import type { commands } from './parsers';
import type { State } from './state';

export type OnlineContext = Context<ArenaEvent, typeof commands>;

const KEPT_LINES = 12;

export function obey(
  state: State,
  command: Command<typeof commands>,
  { refuse }: OnlineContext,
): void {
  const { seat } = command;
  const member = seat === null ? null : state.members[seat];
  if (seat === null || !member) return refuse(command, 'Only a player can do that.');
  if (command.type !== 'say' && !isInLobby(state)) return refuse(command, 'The match has begun.');

  switch (command.type) {
    // No other client is sent a command. The others see this line because it is in the state.
    case 'say':
      state.chat = [...state.chat, { seat, name: member.name, text: command.data }].slice(
        -KEPT_LINES,
      );
      break;
    case 'rename':
      member.name = command.data;
      break;
    case 'ready':
      member.isReady = command.data;
      break;
    case 'pickMap':
      if (command.data === state.map) break;
      state.map = command.data;
      // Nobody has agreed to this map yet.
      for (const each of state.members) if (each) each.isReady = false;
  }
}
