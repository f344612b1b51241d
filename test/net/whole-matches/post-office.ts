// A game in which every kind of secret is marked with its owner, and whose state keeps a ledger of
// the commands that its rules got. It is written twice: as a `step`, and as pipelines.
import { merge, tap } from 'tickstream/rules';
import {
  type Command,
  type Context,
  defineSimulation,
  eventTypes,
  field,
  type GameEvent,
  inputLayout,
  type Seat,
  serverOnly,
} from 'tickstream/sim';

export type SecretKind = 'command' | 'profile' | 'hand' | 'event' | 'settings';
/** The owner of the secrets that no client may have. Players are numbered from 1. */
export const SERVER = 0;
export const secret = (kind: SecretKind, owner: number) => `<${kind} ${owner}>`;
export const SECRETS = /<(command|profile|hand|event|settings) (\d+)>/g;

/** A command's data. `id` is unique in a match, and rises in the order of sending. */
export interface Letter {
  id: number;
  from: number;
  text: string;
  /** The parser refuses a torn letter, and the rules one that has no stamp. */
  flaw: 'none' | 'torn' | 'unstamped';
}

export interface Card {
  player: number;
  text: string;
}

/** One command that the rules got. `holder` is the player whom they knew in the sender's seat. */
export interface Entry {
  id: number;
  tick: number;
  holder: number;
  isRefused: boolean;
}

interface Desk {
  player: number;
  letters: number;
  isConnected: boolean;
  /** Stays after its player has left, so a seat that changes hands too early leaks. */
  drawer?: { hand: string; card: string; source: string; lastLetter: string };
}

export interface State {
  town: string;
  desks: Desk[];
  /** Only the authority has these. */
  office?: { code: string; ledger: Entry[]; lastNotice: string };
}

export type PostEvent = GameEvent & { text?: string };

function parseLetter(data: unknown): Letter {
  const letter = data as Letter;
  if (letter.flaw === 'torn') throw new TypeError(`letter ${letter.id} is torn`);
  return letter;
}

const commands = { post: parseLetter, notice: serverOnly(parseLetter) };
type Tools = Pick<Context<PostEvent>, 'emit' | 'refuse'>;
const SEATS = [0, 1, 2];

function attend(
  state: State,
  seat: number,
  place: Seat<{ ring: boolean }, Card>,
  tick: number,
  { emit }: Tools,
): void {
  const desk = state.desks[seat]!;
  if (place.status === 'joined') {
    const { data, source } = place.profile!;
    desk.player = data.player;
    desk.drawer = { hand: secret('hand', data.player), card: data.text, source, lastLetter: '' };
  }
  desk.isConnected = place.connected;
  if (place.input.ring) emit({ type: 'ring', key: `${seat}/${tick}`, owner: seat });
  if (place.status !== 'empty' && (place.status !== 'present' || tick % 30 === seat)) {
    const text = secret('event', desk.player);
    emit({ type: 'whisper', key: `${seat}/${tick}`, audience: [seat], text });
  }
}

function deliver(
  state: State,
  command: Command<typeof commands>,
  tick: number,
  { refuse }: Tools,
): void {
  const { id, text, flaw } = command.data;
  const desk = command.seat === null ? undefined : state.desks[command.seat]!;
  const isRefused = flaw === 'unstamped';
  state.office?.ledger.push({ id, tick, holder: desk?.player ?? SERVER, isRefused });
  if (isRefused) return refuse(command, `letter ${id} has no stamp`);
  if (desk) {
    desk.letters++;
    desk.drawer!.lastLetter = text;
  } else state.office!.lastNotice = text;
}

function publicPart({ town, desks }: State, seat?: number): State {
  return {
    town,
    desks: desks.map(({ drawer, ...desk }, each) =>
      each === seat ? { ...desk, drawer: drawer! } : desk,
    ),
  };
}

const common = {
  id: 'post-office',
  version: 1,
  hz: 30,
  seats: SEATS.length,
  input: inputLayout({ ring: field.pressed() }),
  events: eventTypes<PostEvent>(),
  commands,
  settings: (data: unknown) => data as { town: string; code: string },
  profile: (data: unknown) => data as Card,
  create: (_: number, { town, code }: { town: string; code: string }): State => ({
    town,
    desks: SEATS.map(() => ({ player: 0, letters: 0, isConnected: false })),
    office: { code, ledger: [], lastNotice: '' },
  }),
  view: (state: State, seat: number) => publicPart(state, seat),
  spectatorView: (state: State) => publicPart(state),
};

export const fromStep = defineSimulation({
  ...common,
  step(state, seats, context) {
    seats.forEach((place, seat) => attend(state, seat, place, context.tick, context));
    for (const command of context.commands) deliver(state, command, context.tick, context);
    return state;
  },
});

export type PostOffice = typeof fromStep;

export const fromPipelines: PostOffice = defineSimulation({
  ...common,
  rules: (game) =>
    game
      .command$('notice')
      .pipe(tap((command) => deliver(game.state, command, tickOf(game), game))),
  seatRules: (game, seat) =>
    merge(
      game.seat$(seat).pipe(tap((place) => attend(game.state, seat, place, tickOf(game), game))),
      game
        .command$('post', seat)
        .pipe(tap((command) => deliver(game.state, command, tickOf(game), game))),
    ),
});

const tickOf = ({ time }: { time: number }) => Math.round((time * common.hz) / 1000);
