// Plays one seeded match of the post office, through the public API alone, and keeps all that
// audit.ts needs: what was sent, what each sender was told, and the bytes that reached each client.
import { filter, map, NEVER, type Observable, Subject } from 'rxjs';
import { createLoop, type Loop } from 'tickstream';
import { createRandom, type Random } from 'tickstream/math';
import {
  type Connector,
  host,
  predict,
  rollback,
  type SeatClaim,
  type Transport,
} from 'tickstream/net';
import type { CommandOutcome, Driver, Replay } from 'tickstream/sim';
import { type Conditions, createNetwork } from 'tickstream/testing';
import { record } from '../../support/loops';
import { watchSends } from '../room-rig';
import {
  type Card,
  type Entry,
  type Letter,
  type PostEvent,
  type PostOffice,
  secret,
  SERVER,
  type State,
} from './post-office';

const RECONNECT_WINDOW_MS = 4000;
const TIMEOUT_MS = 2000;
const MOVES = 16;
const SETTINGS = { town: 'Lund', code: secret('settings', SERVER) };
export const RESULT = { winner: 'everyone' };
/** Under rollback the host plays too. */
const HOST_PLAYER = 1;

export type Send = (type: 'post' | 'notice', letter: Letter) => Observable<CommandOutcome>;

type Recorded<T> = ReturnType<typeof record<T>>;

export interface Plan {
  readonly game: PostOffice;
  readonly driver: 'room' | 'peers';
  readonly seed: number;
  /** A calm match is short, and nothing happens in it but commands. */
  readonly isCalm?: boolean;
  /** These plant a fault between the test and the library. */
  readonly wrapSend?: (send: Send) => Send;
  readonly wrapLink?: (link: Transport) => Transport;
}

/** One command, as its sender knows it. */
export interface Sending {
  readonly letter: Letter;
  readonly type: 'post' | 'notice';
  readonly outcomes: Recorded<CommandOutcome>;
  /** The match that it was sent through: a page, or one run of the authority. */
  readonly sender: Sender;
  /** Whether the sender still had the seat that it sent from, and its match, at the outcome. */
  isUndisturbed: boolean;
}

export interface Sender {
  readonly player: number;
  readonly isSpectator: boolean;
  /** Whether the page was closed, or the process killed, so that it hears no more. */
  isAbandoned: boolean;
  /** How many times it has lost a seat or met a restored room. Infinite once it has ended. */
  upsets: number;
}

type Match = Pick<
  Driver<State, { ring: boolean }, PostEvent, unknown, unknown>,
  'run' | 'result$' | 'dispose'
> & {
  readonly seat$: Observable<SeatClaim>;
  readonly send: Send;
  follow?(seat: number | null): void;
};

/** One load of a client's page. */
interface Page {
  readonly loop: Loop;
  readonly match: Match;
  readonly sender: Sender;
  readonly claims: Recorded<SeatClaim>;
  readonly states: Recorded<{ readonly current: State }>;
  readonly results: Recorded<unknown>;
}

/** A player or a spectator, over any number of pages. */
interface Client {
  readonly player: number;
  readonly isSpectator: boolean;
  /** Whether the server gives the profile. */
  readonly isVouchedFor: boolean;
  readonly route: ReturnType<ReturnType<typeof createNetwork>['route']>;
  isHidden: boolean;
  hasLeft: boolean;
  readonly claims: SeatClaim[];
  readonly received: Uint8Array[];
  readonly pages: Page[];
  readonly page: Page;
  reload(): void;
  leave(): void;
}

interface JoinOptions {
  token: string | null;
  profile: Card;
  spectate: boolean;
}

/** What differs between the drivers. */
interface Authority {
  readonly loop: Loop;
  readonly send: Send;
  state(): State;
  accept(transport: Transport, profile?: Card): void;
  join(loop: Loop, connector: Connector, options: JoinOptions): Match;
  kick(seat: number): void;
  end(): void;
  replay(): Replay;
  readonly room?: { save(): string; suspend(): string };
}

const cardOf = (player: number): Card => ({ player, text: secret('profile', player) });

function optionsOf({ seed }: Plan) {
  const spectatorDelay = seed % 3 ? 0 : 500;
  return {
    seed,
    settings: SETTINGS,
    record: true,
    spectators: 2,
    spectatorDelay,
    timeout: TIMEOUT_MS,
    reconnectWindow: RECONNECT_WINDOW_MS,
  };
}

function openRoom(plan: Plan, loop: Loop, restore?: string, before?: State): Authority {
  const room = host(plan.game, { loop, ...optionsOf(plan), restore });
  const states = record(room.state$);
  return {
    loop,
    room,
    send: (type, letter) => room.send(type, letter),
    state: () => states.values.at(-1)?.current ?? before!,
    accept: (transport, profile) => room.accept(transport, undefined, profile),
    join: (own, server, options) =>
      predict(plan.game, { loop: own, server, timeout: TIMEOUT_MS, ...options }) as Match,
    kick: (seat) => room.kick(seat),
    end: () => room.end(RESULT),
    replay: () => room.replay(),
  };
}

function openPeers(plan: Plan, loop: Loop): Authority {
  const guest$ = new Subject<Transport>();
  const options = { ...optionsOf(plan), players: 1, token: null, profile: cardOf(HOST_PLAYER) };
  const match = rollback(plan.game, { loop, peers: { guest$ }, ...options });
  record(NEVER.pipe(match.run));
  const confirmed = record(match.confirmed$);
  return {
    loop,
    send: (type, letter) => match.send(type, letter),
    state: () => confirmed.values.at(-1)!.state,
    accept: (transport) => guest$.next(transport),
    join: (own, connector, joining) =>
      rollback(plan.game, { loop: own, peers: { host: connector }, ...joining }) as Match,
    kick: (seat) => match.kick(seat),
    end: () => match.end(RESULT),
    replay: () => match.replay(),
  };
}

function anyLink(random: Random): Conditions {
  const shared = { latency: random.int(5, 100), jitter: random.int(0, 20) };
  const bandwidth = random.int(0, 3) ? Infinity : random.int(8000, 30_000);
  if (random.int(0, 1))
    return { ...shared, bandwidth, reliable: true, loss: random.int(0, 3) / 100 };
  return {
    ...shared,
    bandwidth,
    loss: random.int(0, 15) / 100,
    duplication: 0.05,
    reordering: 0.05,
  };
}

export type Played = ReturnType<typeof playMatch>;

export function playMatch(plan: Plan) {
  const { game, seed, isCalm = false, wrapSend = (send) => send, wrapLink = (link) => link } = plan;
  const random = createRandom(seed);
  const network = createNetwork({ seed });
  const newLoop = () => createLoop({ clock: network.clock(), hz: game.hz });
  const newSender = (player: number, isSpectator = false): Sender => ({
    player,
    isSpectator,
    isAbandoned: false,
    upsets: 0,
  });

  let authority = (plan.driver === 'room' ? openRoom : openPeers)(plan, newLoop());
  let server = newSender(SERVER);
  const hostPlayer = newSender(HOST_PLAYER);
  authority.loop.start();

  /** The moves, for a reader of a failure. */
  const story: string[] = [];
  const sendings: Sending[] = [];
  const replays: Replay[] = [];
  const saves: string[] = [];
  /** What the rules did after the save that a crashed room was restored from. */
  const undone: Entry[] = [];

  function send(
    through: Send,
    sender: Sender,
    type: Sending['type'],
    flaw: Letter['flaw'] = 'none',
  ) {
    const { player, upsets } = sender;
    const letter = { id: sendings.length, from: player, text: secret('command', player), flaw };
    const outcome$ = wrapSend(through)(type, letter);
    const sending: Sending = {
      letter,
      type,
      sender,
      outcomes: record(outcome$),
      isUndisturbed: true,
    };
    outcome$.subscribe(
      () => (sending.isUndisturbed = sender.upsets === upsets && upsets < Infinity),
    );
    sendings.push(sending);
    return sending;
  }

  function createClient(isSpectator: boolean): Client {
    const player = HOST_PLAYER + 1 + clients.length;
    const link = anyLink(random);
    const route = network.route(link);
    const fps = [30, 60, 144][random.int(0, 2)]!;
    const isVouchedFor = plan.driver === 'room' && random.int(0, 1) === 1;
    const client: Client = {
      player,
      isSpectator,
      isVouchedFor,
      route,
      isHidden: false,
      hasLeft: false,
      claims: [],
      received: [],
      pages: [],
      get page() {
        return this.pages.at(-1)!;
      },
      reload() {
        client.page.loop.stop();
        client.page.sender.isAbandoned = true;
        route.cut();
        client.pages.push(openPage());
      },
      leave() {
        client.hasLeft = true;
        client.page.sender.upsets = Infinity;
        client.page.match.dispose();
      },
    };
    const connector = route.to((far) => {
      const watched = watchSends(far, (bytes) => client.received.push(bytes.slice()));
      authority.accept(wrapLink(watched), isVouchedFor ? cardOf(player) : undefined);
    });

    function openPage(): Page {
      const clock = network.clock(fps).pipe(filter(() => !client.isHidden));
      const loop = createLoop({ clock, hz: game.hz });
      const token = client.claims.at(-1)?.token ?? null;
      // The server's profile must win over this false one.
      const profile = isVouchedFor ? { player: -1, text: '' } : cardOf(player);
      const match = authority.join(loop, connector, { token, profile, spectate: isSpectator });
      const sender = newSender(player, isSpectator);
      const claims = record(match.seat$.pipe(map((claim) => (client.claims.push(claim), claim))));
      const input$ = loop.tick$.pipe(map(({ index }) => ({ ring: index % 37 === 0 })));
      const states = record(input$.pipe(match.run));
      const page = {
        loop,
        match,
        sender,
        claims,
        states,
        results: record(match.result$),
      };
      loop.start();
      return page;
    }
    client.pages.push(openPage());
    clients.push(client);
    story.push(`${player} comes${isSpectator ? ' to watch' : ''}, ${JSON.stringify(link)}`);
    return client;
  }
  const clients: Client[] = [];
  const present = () => clients.filter(({ hasLeft, page }) => !hasLeft && !page.states.error);
  const sendFrom = ({ page }: Client, type: Sending['type'] = 'post', flaw?: Letter['flaw']) =>
    send((...args) => page.match.send(...args), page.sender, type, flaw);

  /** Lets time pass, while everybody sends commands, good and bad, one or several at once. */
  function pass(duration: number) {
    for (let left = duration; left > 0;) {
      const candidates = present();
      const client = candidates[random.int(0, candidates.length)];
      for (let count = random.int(1, 3); count--;) {
        const flaw = (['torn', 'unstamped'] as const)[random.int(0, 9)];
        if (client) sendFrom(client, random.int(0, 15) ? 'post' : 'notice', flaw);
        else if (plan.driver === 'peers' && random.int(0, 1))
          send(authority.send, hostPlayer, 'post', flaw);
        else send(authority.send, server, 'notice', flaw);
      }
      const wait = Math.min(left, random.int(1, duration > 1000 ? 900 : 200));
      network.run(wait);
      left -= wait;
    }
  }

  function restore(text: string, state: State) {
    replays.push(authority.replay());
    authority.loop.stop();
    server = newSender(SERVER);
    saves.push(text);
    authority = openRoom(plan, newLoop(), text, state);
    authority.loop.start();
  }

  const moves: Record<string, (client: Client) => unknown> = {
    'a player comes': () => createClient(false),
    'a spectator comes': () => createClient(true),
    leaves: (client) => client.leave(),
    'leaves as another comes': (client) => (
      createClient(false),
      pass(random.int(0, 300)),
      client.leave()
    ),
    reloads: (client) => client.reload(),
    'hides or shows the tab': (client) => (client.isHidden = !client.isHidden),
    'is cut off': (client) => client.route.cut(),
    'loses the network': (client) => client.route.set({ partitioned: true }),
    'has the network': (client) => client.route.set({ partitioned: false }),
    'follows or is kicked'({ isSpectator, page, claims }) {
      if (isSpectator) return page.match.follow?.(random.int(0, game.seats - 1));
      const seat = claims.at(-1)?.seat;
      if (seat !== undefined && authority.state().desks[seat]!.isConnected) authority.kick(seat);
    },
    'the authority stalls': () => (
      authority.loop.stop(),
      pass(random.int(100, 800)),
      authority.loop.start()
    ),
    ...(authority.room && {
      'the room restarts'() {
        server.upsets = Infinity;
        if (seed % 2) {
          // The save then holds outcomes that their senders have not heard.
          for (const client of present()) sendFrom(client);
          network.run(random.int(50, 150));
          for (const { route } of clients) route.cut();
        }
        restore(authority.room!.suspend(), authority.state());
      },
      'the room crashes'() {
        const [text, saved] = [authority.room!.save(), authority.state()];
        pass(random.int(0, 1500));
        undone.push(...authority.state().office!.ledger.slice(saved.office!.ledger.length));
        server.isAbandoned = true;
        for (const { route, page } of clients) {
          route.cut();
          page.sender.upsets++;
        }
        restore(text, saved);
      },
    }),
  };

  createClient(false);
  createClient(false);
  createClient(true);
  network.run(100);
  if (isCalm) for (let round = 0; round < 3; round++) pass(800);
  for (let move = 0; move < (isCalm ? 0 : MOVES); move++) {
    pass(random.int(0, 6) ? random.int(0, 700) : random.int(2000, 7000));
    const candidates = present();
    const client =
      candidates[random.int(0, Math.max(candidates.length - 1, 0))] ?? createClient(false);
    const names = Object.keys(moves);
    const name = names[random.int(0, names.length - 1)]!;
    story.push(`after letter ${sendings.length - 1}: (${client.player}) ${name}`);
    moves[name]!(client);
  }

  // The links mend. Whoever is left then sends a last command, which nothing can disturb.
  for (const client of clients) {
    client.isHidden = false;
    client.route.set({ partitioned: false, loss: 0 });
  }
  network.run(isCalm ? 0 : 8000);
  const stayers = present();
  const lastSendings = stayers
    .filter(({ isSpectator }) => !isSpectator)
    .map((client) => sendFrom(client));
  network.run(2500);
  const shown = stayers.map((client) => ({
    client,
    state: client.page.states.values.at(-1)?.current,
  }));
  const state = authority.state();
  replays.push(authority.replay());
  authority.end();
  network.run(3000);
  return { plan, story, clients, sendings, lastSendings, shown, state, undone, replays, saves };
}
