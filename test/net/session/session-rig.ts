import { map } from 'rxjs';
import { createLoop } from 'tickstream';
import type { NetError, Transport } from 'tickstream/net';
import type { CommandOutcome } from 'tickstream/sim';
import { type Conditions, createNetwork } from 'tickstream/testing';
import { NetworkProbe } from '../../../src/net/probe';
import {
  beforeFrameTicks,
  ClientConnection,
  createToken,
  GUEST_MESSAGES,
  type GuestProfile,
  HOST_MESSAGES,
  type ReceivedCommand,
  type SeatClaim,
  type SeatStart,
  SessionManager,
  type WelcomeMessage,
} from '../../../src/net/session';
import type { ConnectionConfig } from '../../../src/net/session/client-connection';
import type { SessionConfig } from '../../../src/net/session/session-config';
import { defaultLimits } from '../../../src/net/transport';
import { MessageCodec } from '../../../src/net/wire';
import { watchSends } from '../room-rig';

/** The smallest driver: a guest says that it is there, and the host answers. */
export const toHost = new MessageCodec({ ...GUEST_MESSAGES, beat: [3, {}] } as const);
export const toGuest = new MessageCodec({ ...HOST_MESSAGES, beat: [3, {}] } as const);
type Beat = { readonly type: 'beat' };

const identity = { id: 'rig', version: 1, driver: 'predict' } as const;
export const limits = defaultLimits({ hz: 60, seats: 2 }, 4096);
const BEAT_INTERVAL_MS = 100;

class Guest {
  readonly token = createToken();
  readonly reconnections: { hasToken: boolean; cursor: number }[] = [];

  constructor(
    readonly seat: number | null,
    readonly profile: GuestProfile | undefined,
  ) {}

  receive(beat: Beat, transport: Transport): void {
    transport.send(toGuest.write(beat));
  }

  reconnect(hasToken: boolean, cursor: number): void {
    this.reconnections.push({ hasToken, cursor });
  }
}

/** A command that the host has applied. */
export interface Applied {
  readonly seat: number | null;
  readonly type: string;
  readonly data: unknown;
  readonly tick: number;
}

export interface PageOptions extends Partial<ConnectionConfig<Beat>> {
  readonly fps?: number;
  readonly user?: string;
  readonly serverProfile?: unknown;
}

/**
 * A host of two seats on a simulated network, and a way to join it. The host applies each command
 * in the tick that it asks for, and refuses those of the type 'cheat'.
 */
export function startHost(config: Partial<SessionConfig<Guest, Beat, Guest>> = {}, seed = 1) {
  const network = createNetwork({ seed });
  const create = () =>
    new SessionManager<Guest, Beat>({
      identity,
      seats: [0, 1],
      seed: null,
      timeout: 1000,
      reconnectWindow: 5000,
      limits,
      read: (bytes) => toHost.read(bytes),
      seat: (seat, _user, _token, profile) => new Guest(seat, profile),
      unseat: () => {},
      spectate: (_user, profile) => new Guest(null, profile),
      ...config,
    });
  const host = {
    network,
    sessions: create(),
    tick: 0,
    applied: [] as Applied[],
    /** Whether the host takes commands from their queues. */
    isTaking: true,
    guestIn: (seat: number) => [...host.sessions.sessions].find((guest) => guest.seat === seat)!,
    join,
    run: (duration: number) => network.run(duration),
    /** The sessions and the game, as they would come back from a store. */
    save: () => ({ text: JSON.stringify(host.sessions.save()), applied: [...host.applied] }),
    restore({ text, applied }: { text: string; applied: readonly Applied[] }) {
      host.sessions = create();
      host.sessions.restore(JSON.parse(text));
      host.applied = [...applied];
    },
  };

  function apply({ seat }: Guest, command: ReceivedCommand): void {
    const { type, data } = command;
    if (type === 'cheat') return command.settle({ status: 'refused', reason: 'no cheating' });
    host.applied.push({ seat, type, data, tick: host.tick });
    command.settle({ status: 'applied', tick: host.tick });
  }

  function eachFrame(fps: number, run: (delta: number) => void) {
    const loop = createLoop({ clock: network.clock(fps) });
    const subscription = beforeFrameTicks(loop, run);
    loop.start();
    return subscription;
  }

  eachFrame(60, (delta) => {
    const { sessions } = host;
    sessions.update(delta);
    host.tick++;
    for (const guest of host.isTaking ? [...sessions.sessions, ...sessions.spectators] : []) {
      const due = sessions.takeCommands(guest, ({ tick = 0 }) => tick <= host.tick);
      for (const command of due) apply(guest, command);
    }
    sessions.flushCommands();
  });

  function join(conditions: Conditions = {}, options: PageOptions = {}) {
    const { fps = 60, user, serverProfile, ...overrides } = options;
    const route = network.route({ latency: 20, reliable: true, ...conditions });
    const accept = (far: Transport): void =>
      host.sessions.accept(
        watchSends(far, (bytes) => page.down.push(bytes)),
        user,
        serverProfile,
      );
    const onWelcome = (welcome: WelcomeMessage, start: SeatStart): void =>
      void page.welcomes.push({ welcome, start });
    const probe = new NetworkProbe({}, 'predict', { roundTrip: () => undefined });
    const connection: ClientConnection<Beat> = new ClientConnection({
      identity,
      connector: route
        .to(accept)
        .pipe(
          map((near) => ({ ...watchSends(near, (bytes) => page.up.push(bytes)), address: 'room' })),
        ),
      token: null,
      timeout: 1000,
      rejoinTimeMs: 20_000,
      limits: { ...limits, messageBytes: 2 ** 14, messageRate: 2 * limits.messageRate },
      probe,
      isStarted: () => !frames.closed,
      read: (bytes) => toGuest.read(bytes),
      onWelcome,
      onSpectate: onWelcome,
      onMessage: () => {},
      cursor: () => 0,
      onClaim: (claim) => (page.claim = claim),
      ...overrides,
    });
    const page = {
      route,
      connection,
      claim: undefined as SeatClaim | undefined,
      error: undefined as NetError | undefined,
      welcomes: [] as { welcome: WelcomeMessage; start: SeatStart }[],
      /** The messages that the page has sent, and those that the host has sent to it. */
      up: [] as Uint8Array[],
      down: [] as Uint8Array[],
      /** Returns a list that gets each outcome of the command. */
      send(type: string, data?: unknown, tick?: number) {
        const outcomes: CommandOutcome[] = [];
        connection.sendCommand({ type, data, tick }, (outcome) => outcomes.push(outcome));
        return outcomes;
      },
      /** Stops the page without a word to the host, as a reload does. */
      unload() {
        frames.unsubscribe();
        route.cut();
      },
    };
    let sinceBeat = Infinity;
    const frames = eachFrame(fps, (delta) => {
      try {
        connection.poll(delta);
      } catch (error) {
        page.error = error as NetError;
        frames.unsubscribe();
        return connection.leave();
      }
      if ((sinceBeat += delta) < BEAT_INTERVAL_MS || !connection.transport) return;
      sinceBeat = 0;
      connection.send(toHost.write({ type: 'beat' }));
    });
    return page;
  }

  return host;
}

export type Page = ReturnType<ReturnType<typeof startHost>['join']>;
