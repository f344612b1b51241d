import type { GameEvent } from '../../sim/definition';
import type { TickStates } from '../../sim/drivers';
import type { SimulationRunner } from '../../sim/runner';
import type { LimitedTransport } from '../session';
import type { ClientStats, PredictSettings } from './client';
import { ViewerSession, type ViewerSessionConfig } from './viewer-session';

export interface SpectatorSessionConfig<State, Event extends GameEvent> extends ViewerSessionConfig<
  State,
  Event
> {
  /** The seat that the spectator follows at the moment. */
  following(): number | null;
}

/** A spectator's watch of one room. It runs no rules: its state is the newest snapshot. */
export class SpectatorSession<State, Event extends GameEvent> extends ViewerSession<State, Event> {
  constructor(
    runner: SimulationRunner<State, unknown, Event>,
    settings: PredictSettings,
    private readonly config: SpectatorSessionConfig<State, Event>,
  ) {
    super(runner, settings, config);
  }

  get stats(): ClientStats {
    const tick = this.newest?.tick ?? 0;
    return { tick, snapshotTick: tick, factor: 1 };
  }

  step(): TickStates<State> | undefined {
    return this.newest;
  }

  endFrame(delta: number, _alpha: number, transport: LimitedTransport | undefined): void {
    this.picture.advance(delta);
    if (transport) this.flush(transport, this.config.following() ?? undefined);
  }
}
