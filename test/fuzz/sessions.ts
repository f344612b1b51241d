import type { Random } from 'tickstream/math';
import { NetError } from 'tickstream/net';
import { CommandReceiver, CommandSender } from '../../src/net/commands';
import { admitProfile } from '../../src/net/session/profile';
import { readSavedSessions } from '../../src/net/session/saved-sessions';
import { decode } from '../../src/net/wire';
import { startHost, toGuest, toHost } from '../net/session/session-rig';
import { forge, outcomeOf, pick, type Properties, spoil } from './forgery';

const CASES = 300;

/** The decoders of the session layer, on what a real session sent, after it has been spoiled. */
export function sessions(): Properties {
  const host = startHost({ settings: { map: 'pit' } });
  const page = host.join({ reliable: false }, { profile: { name: 'Ann' } });
  host.join();
  for (let round = 0; round < 4; round++) {
    page.send('say', { text: 'hi', to: [0, 1] }, host.tick + 5);
    page.send('cheat');
    host.run(200);
  }
  page.send('cheat');
  host.run(40);
  const saved = host.sessions.save();
  host.sessions.closeAll(new NetError('closed', 'it is over'), { value: { winner: 0 } });

  const up = (type: string) => page.up.filter((bytes) => toHost.read(bytes).type === type);
  const down = (type: string) => page.down.filter((bytes) => toGuest.read(bytes).type === type);
  const [hellos, commands] = [up('hello'), up('commands')];
  const answers = [down('welcome'), down('outcomes'), down('outcomes'), down('goodbye')];
  const each = (read: (random: Random) => unknown, Refusal?: Parameters<typeof outcomeOf>[1]) => ({
    cases: CASES,
    check: (random: Random) => outcomeOf(() => read(random), Refusal),
  });

  return {
    profiles: each((random) => {
      const hello = toHost.read(spoil(random, pick(random, hellos)));
      if (hello.type !== 'hello' || !hello.profile) return;
      admitProfile(undefined, pick(random, [hello.profile, spoil(random, hello.profile)]));
    }),
    commands: each((random) => {
      const receiver = new CommandReceiver('channel', 4096);
      const spoiled = pick(random, commands);
      for (const bytes of commands) {
        const message = toHost.read(bytes === spoiled ? spoil(random, bytes) : bytes);
        if (message.type === 'commands') receiver.receive(message, 0);
        for (const command of receiver.take()) command.settle({ status: 'applied', tick: 1 });
        for (let reply; (reply = receiver.nextMessage(0, false));) toGuest.write(reply);
      }
      for (const message of receiver.lastReport()) toGuest.write(message);
    }),
    'welcomes, outcomes and results': each((random) => {
      const sender = new CommandSender();
      const counts = Array.from({ length: 9 }, () => 0);
      counts.forEach((_, index) =>
        sender.add({ type: 'say', data: index }, () => counts[index]!++),
      );
      sender.connect(page.welcomes[0]!.welcome.channel!, false);
      sender.nextMessage(0, false);
      const message = toGuest.read(spoil(random, pick(random, pick(random, answers))));
      if (message.type === 'outcomes') sender.receive(message, 0);
      if (message.type === 'welcome' && message.channel) sender.connect(message.channel, false);
      if (message.type === 'goodbye' && message.result) decode(spoil(random, message.result));
      for (let next; (next = sender.nextMessage(1000, false));) toHost.write(next);
      sender.close('it is over');
      if (counts.some((count) => count !== 1)) throw new Error(`outcomes: ${counts.join()}`);
    }),
    'saved sessions': {
      cases: CASES,
      check(random) {
        const forged = forge(random, saved);
        const outcome = outcomeOf(() => readSavedSessions(forged, [0, 1]), TypeError);
        if (outcome === 'refused') return outcome;
        // Whatever passes the check must also work.
        for (const player of readSavedSessions(forged, [0, 1]).players) {
          const report = new CommandReceiver(player.commands, 4096).lastReport();
          for (const message of report) toGuest.write(message);
        }
        return outcome;
      },
    },
  };
}
