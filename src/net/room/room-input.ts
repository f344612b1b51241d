import { checkCommand, isRefusal, refusal, refusalOfSpectator } from '../../sim/commands';
import type { Settle } from '../../sim/drivers';
import {
  type Lag,
  type PackedCommand,
  type SeatInput,
  type TickInput,
  withServerCommands,
} from '../../sim/input';
import type { SimulationRunner } from '../../sim/runner';
import type { RemoteClient } from './remote-client';
import type { RoomOutput } from './room-output';
import type { RoomSessions } from './room-sessions';

/**
 * A command waits for the tick in which its sender has predicted it, unless that tick is further
 * ahead than this. No client predicts so far.
 */
const MAX_COMMAND_WAIT_SECONDS = 2;

/** A command that has passed its parser, and whose sender waits for the outcome. */
interface AcceptedCommand {
  readonly command: PackedCommand;
  readonly settle: Settle;
}

/** Gathers all that a room's tick takes from outside: inputs, joins, profiles and commands. */
export class RoomInput {
  /** The seats given up since the last tick. The game must see each empty, if only once. */
  readonly #vacated = new Set<number>();
  /** The server's commands for the next tick, and all the commands of the present tick. */
  readonly #fromServer: AcceptedCommand[] = [];
  readonly #taken: AcceptedCommand[] = [];
  /** The tick that the room started from. A restored room has no hitboxes from before it. */
  readonly #firstTick: number;

  constructor(
    private readonly runner: SimulationRunner,
    private readonly sessions: RoomSessions,
    private readonly output: RoomOutput,
  ) {
    this.#firstTick = runner.tick;
    runner.meta.seated.forEach((isSeated, seat) => isSeated && this.vacate(seat));
  }

  vacate(seat: number): void {
    this.#vacated.add(seat);
  }

  /** Takes a command from `room.send`, for the next tick. */
  submit(sent: PackedCommand, settle: Settle): void {
    const command = checkCommand(this.runner.game, sent, 'server');
    if (isRefusal(command)) settle(command);
    else this.#fromServer.push({ command, settle });
  }

  /** Returns the input of the next tick. Call `settle` once that tick has run. */
  take(): TickInput {
    const { runner, sessions } = this;
    const seats = runner.meta.seated.map((): SeatInput | undefined => undefined);
    for (const client of sessions.sessions) seats[client.seat] = this.#takeSeat(client);
    if (this.#vacated.size) this.#vacated.clear();
    for (const spectator of sessions.spectators) {
      for (const sent of sessions.takeCommands(spectator)) sent.settle(refusalOfSpectator());
    }
    if (!this.#fromServer.length) return seats;
    // The server's are settled last. Their subscribers may save the room, which needs the rest done.
    const fromServer = this.#fromServer.splice(0);
    for (const each of fromServer) this.#taken.push(each);
    return withServerCommands(
      seats,
      fromServer.map(({ command }) => command),
    );
  }

  /** Tells the senders of the latest tick's commands what the rules made of them. */
  settle(): void {
    if (!this.#taken.length) return;
    for (const { command, settle } of this.#taken.splice(0)) settle(this.runner.outcomeOf(command));
    this.sessions.flushCommands();
  }

  /** Refuses the server's commands that no tick has taken. */
  dispose(): void {
    for (const { settle } of this.#fromServer.splice(0)) settle(refusal('the room has ended'));
  }

  #takeSeat(client: RemoteClient): SeatInput | undefined {
    const { sessions } = this;
    const taken = client.inputs.take(this.runner.tick + 1);
    client.isInGame ||= sessions.hasAnswered(client) && !this.#vacated.has(client.seat);
    if (!client.isInGame) return undefined;

    const lag = taken.lag && this.#allowedLag(client, taken.lag);
    const commands = this.#takeCommands(client);
    const isAway = !sessions.transportOf(client);
    const { profile } = client;
    client.profile = undefined;
    if (lag === taken.lag && !commands && !isAway && !profile) return taken;
    return { bytes: taken.bytes, lag, commands, isAway, profile };
  }

  #allowedLag(client: RemoteClient, lag: Lag): Lag | undefined {
    // A replay has the hitboxes from before a restore, and would cast such a ray differently.
    if (Math.min(lag.from, lag.predicted ?? Infinity) < this.#firstTick) return undefined;
    return this.output.viewpointOf(client).narrowLag(lag);
  }

  readonly #isDue = ({ tick = 0 }: { readonly tick?: number | undefined }): boolean => {
    const { game, tick: now } = this.runner;
    return tick <= now + 1 || tick > now + MAX_COMMAND_WAIT_SECONDS * game.hz;
  };

  #takeCommands(client: RemoteClient): PackedCommand[] | undefined {
    const due = this.sessions.takeCommands(client, this.#isDue);
    if (!due.length) return undefined;
    const { game } = this.runner;
    let commands: PackedCommand[] | undefined;
    for (const sent of due) {
      const settle: Settle = (outcome) => sent.settle(outcome);
      const command = checkCommand(game, { type: sent.type, data: sent.data as string }, 'player');
      if (isRefusal(command)) settle(command);
      else {
        (commands ??= []).push(command);
        client.ownCommands.add(command);
        this.#taken.push({ command, settle });
      }
    }
    return commands;
  }
}
