import * as R from 'tickstream/rules';
import {
  type Command,
  defineSimulation,
  field,
  type GameEvent,
  inputLayout,
  type Seat,
  serverOnly,
} from 'tickstream/sim';

function text(data: unknown): string {
  if (typeof data !== 'string') throw new TypeError('text is expected');
  return data.trim();
}

const commands = { say: text, announce: serverOnly(text) };

const base = {
  id: 'tavern',
  version: 1,
  hz: 60,
  seats: 3,
  input: inputLayout({ step: field.int(-1, 1) }),
  commands,
  profile: text,
  settings: (data: unknown) => ({ map: text(data ?? 'cellar') }),
  create: (_seed: number, { map }: { map: string }) => ({
    map,
    x: 0,
    tick: 0,
    /** Each line, cut short, with its sender and its tick. */
    lines: [] as [seat: number | null, text: string, tick: number][],
    comings: [] as string[],
    wasAlwaysAuthority: true,
  }),
};

export type TavernState = ReturnType<typeof base.create>;

interface Rules {
  readonly isAuthority: boolean;
  refuse(command: Command, reason: string): void;
  emit(event: GameEvent): void;
}

function hear(state: TavernState, command: Command<typeof commands>, rules: Rules): void {
  if (command.data === 'rude') return rules.refuse(command, 'mind your words');
  const key = state.lines.push([command.seat, command.data.slice(0, 12), state.tick]);
  state.wasAlwaysAuthority &&= rules.isAuthority;
  rules.emit({ type: 'said', key });
  if (command.seat !== null) rules.emit({ type: 'echo', key, audience: [command.seat] });
}

function see(state: TavernState, seat: number, each: Seat<{ step: number }, string>): void {
  if (seat === 0) state.tick++;
  const { status, input, profile, connected } = each;
  state.x = (state.x * 3 + input.step + 1) % 1_000_003;
  if (status !== 'joined' && status !== 'left') return;
  state.comings.push([seat, status, connected, profile?.data, profile?.source].join(' ').trim());
}

const stepped = defineSimulation({
  ...base,
  step(state, seats, context) {
    seats.forEach((each, seat) => see(state, seat, each));
    for (const command of context.commands) hear(state, command, context);
    return state;
  },
});

const piped = defineSimulation({
  ...base,
  rules: (game) =>
    R.merge(
      ...[0, 1, 2].map((seat) =>
        game.seat$(seat).pipe(R.tap((each) => see(game.state, seat, each))),
      ),
      R.merge(game.command$('announce'), game.command$('say')).pipe(
        R.tap((command) => hear(game.state, command, game)),
      ),
    ),
});

/** One game of chat, from a `step` and from pipelines. */
export const TAVERNS = { step: stepped, pipelines: piped as typeof stepped };

export const LINKS = {
  lossy: { latency: 40, jitter: 10, loss: 0.15, duplication: 0.03, reordering: 0.05 },
  reliable: { latency: 40, loss: 0.02, reliable: true },
};

export const KINDS = [
  ['step', 'lossy', 144],
  ['step', 'reliable', 30],
  ['pipelines', 'lossy', 30],
  ['pipelines', 'reliable', 60],
] as const;
