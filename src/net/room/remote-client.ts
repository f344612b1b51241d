import type { PackedProfile } from '../../sim/input';
import type { SimulationRunner } from '../../sim/runner';
import type { LimitedTransport } from '../session';
import { OwnCommands } from '../snapshots';
import { readBatch } from './input-batch';
import { InputBuffer } from './input-buffer';
import { LagLimit } from './lag-limit';
import { RemoteViewer } from './remote-viewer';
import type { InputMessage } from './room-protocol';

/** A room's state for the player in one seat. It turns messages into inputs. */
export class RemoteClient extends RemoteViewer {
  readonly lagLimit: LagLimit;
  readonly inputs: InputBuffer;
  readonly ownCommands: OwnCommands;
  /**
   * Whether the game has seen this player join. Until then the seat's events and its view are still
   * those of the player before, and must not reach this one.
   */
  isInGame = false;
  /** The player's profile, until the game has been given it. */
  profile: PackedProfile | undefined;

  constructor(
    private readonly runner: SimulationRunner,
    readonly seat: number,
    readonly user: string | undefined,
    maxDelayTicks: number,
  ) {
    super(runner);
    const { game } = runner;
    this.inputs = new InputBuffer(game.input, game.hz);
    this.ownCommands = new OwnCommands(runner, seat);
    this.lagLimit = new LagLimit(game.hz, maxDelayTicks);
  }

  override receive(message: InputMessage, transport: LimitedTransport): void {
    const { game, tick: now } = this.runner;
    const before = this.acknowledgedTick;
    super.receive(message, transport);
    const newest = this.acknowledgedTick;
    if (newest > before) {
      const heldTicks = Math.floor(((message.held ?? 0) * game.hz) / 1000);
      this.lagLimit.measure(newest, Math.max(now - heldTicks, newest));
    }

    readBatch(game.input, message, this.inputs.newest, (tick, input) => {
      const made = now - Math.min(message.tick - tick, this.lagLimit.roundTrip);
      const lag = input.lag && this.lagLimit.clamp(input.lag, made, newest);
      this.inputs.add(tick, lag === input.lag ? input : { bytes: input.bytes, lag }, now);
    });
  }
}
