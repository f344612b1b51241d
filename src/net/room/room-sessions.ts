// A room's terms for the session layer: who may join, and what each is told in the welcome.
import { checkProfile, isRefusal } from '../../sim/commands';
import { hasView, type ValidatedSimulation } from '../../sim/definition';
import type { PackedData, PackedProfile } from '../../sim/input';
import { settingsForClients, type SimulationRunner } from '../../sim/runner';
import { type Departures, SessionManager } from '../session';
import { NetError } from '../transport';
import { RemoteClient } from './remote-client';
import { RemoteSpectator } from './remote-spectator';
import type { CheckedRoomSettings } from './room';
import { fromClient, type InputMessage, type WelcomeDetails } from './room-protocol';

export type RoomSessions = SessionManager<RemoteClient, InputMessage, RemoteSpectator>;

/** Whether spectators can be shown anything. A `view` means that the state holds secrets. */
export function showsSpectators(game: ValidatedSimulation): boolean {
  return !hasView(game) || !!game.spectatorView;
}

export function spectatorDelayTicks({ spectatorDelay }: CheckedRoomSettings, hz: number): number {
  return Math.ceil((spectatorDelay * hz) / 1000);
}

export function createRoomSessions(
  runner: SimulationRunner,
  settings: CheckedRoomSettings,
  hooks: {
    readonly departures: Departures | undefined;
    /** The tick of the save that the room has been restored from, if any. */
    restoredTick(): number | undefined;
    onVacate(seat: number): void;
  },
): RoomSessions {
  const { game } = runner;
  const { maxDelay, timeout, reconnectWindow, limits, spectators } = settings;
  return new SessionManager<RemoteClient, InputMessage, RemoteSpectator>({
    identity: { id: game.id, version: game.version, driver: 'predict' },
    seats: Array.from({ length: game.seats }, (_, seat) => seat),
    spectators,
    seed: null,
    settings: settingsForClients(runner),
    maxDelay,
    timeout,
    reconnectWindow,
    limits,
    departures: hooks.departures,
    read: (bytes) => fromClient.read(bytes),
    checkProfile(sent, source) {
      const checked = checkProfile(game, sent as PackedData, source);
      if (isRefusal(checked)) throw new TypeError(checked.reason);
      return checked.data;
    },
    details(viewer): WelcomeDetails {
      // A newcomer may have been in the match too, as a spectator or as a player who joined after
      // the save.
      const restoredTick = viewer.events.restoredTick ?? hooks.restoredTick();
      return {
        ...(restoredTick !== undefined && { restoredTick }),
        ...(viewer instanceof RemoteSpectator && {
          delayTicks: spectatorDelayTicks(settings, game.hz),
        }),
      };
    },
    seat(seat, user, _lapsedToken, profile) {
      const client = new RemoteClient(runner, seat, user, maxDelay / (1000 / game.hz));
      client.profile = profile as PackedProfile | undefined;
      return client;
    },
    unseat: ({ seat }) => hooks.onVacate(seat),
    spectate() {
      if (showsSpectators(game)) return new RemoteSpectator(runner, game.seats);
      const cause = 'the game has a view and no spectatorView, so it shows spectators nothing';
      throw new NetError('denied', cause);
    },
  });
}
