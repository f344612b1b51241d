import type { SlowRoom } from '../metrics';

/** The part of each step that rooms may spend on ticks. The rest is left for their sockets. */
const BUDGET_SHARE = 0.8;
/** How far rooms may overrun before any is held back, so that one pause costs nobody a tick. */
const ALLOWANCE_MS = 250;
/** The most overrun that is paid back. A longer stall is a debugger's, or a suspended machine's. */
const MAX_OVERRUN_MS = 2000;
/** The time in which a room's past load fades to about a third. */
const LOAD_MEMORY_MS = 2000;
/** A room is heavy if its load is at least this part of the heaviest room's. */
const HEAVY_SHARE = 0.5;

/** The time that one room spends on ticks. */
interface RoomLoad {
  /** The milliseconds that the room has spent lately. The load fades with each tick of the loop. */
  load: number;
  isHeldBack: boolean;
  /** `spentMs`, `ticks` and `skippedTicks` count from the last report. */
  spentMs: number;
  ticks: number;
  skippedTicks: number;
}

/**
 * Shares one thread's time between rooms. While their ticks fit in the loop's step, every room runs
 * every tick. Once they overrun, the heavy rooms skip ticks until the overrun is paid back, so
 * those rooms run slowly and the others keep their pace.
 */
export class TickBudget {
  readonly #loads = new Map<string, RoomLoad>();
  #overrunMs = 0;

  constructor(
    private readonly stepMs: number,
    private readonly now: () => number = () => performance.now(),
  ) {}

  /** Starts to track a room. Returns a function that runs one tick of the room, or skips it. */
  open(name: string): (step: () => void) => void {
    const room = { load: 0, isHeldBack: false, spentMs: 0, ticks: 0, skippedTicks: 0 };
    this.#loads.set(name, room);
    return (step) => {
      if (room.isHeldBack) {
        room.skippedTicks++;
        return;
      }
      const start = this.now();
      step();
      const spentMs = this.now() - start;
      room.load += spentMs;
      room.spentMs += spentMs;
      room.ticks++;
      this.#overrunMs = Math.min(this.#overrunMs + spentMs, MAX_OVERRUN_MS);
    };
  }

  close(name: string): void {
    const room = this.#loads.get(name);
    this.#loads.delete(name);
    // The rooms that stay do not pay for the one that has gone.
    this.#overrunMs = Math.max(this.#overrunMs - (room?.load ?? 0), 0);
  }

  /** Decides which rooms skip the coming tick. Call it once before each tick of the loop. */
  plan(): void {
    this.#overrunMs = Math.max(this.#overrunMs - BUDGET_SHARE * this.stepMs, 0);
    const fade = Math.exp(-this.stepMs / LOAD_MEMORY_MS);
    let heaviest = 0;
    let lightest = Infinity;
    for (const room of this.#loads.values()) {
      room.load *= fade;
      heaviest = Math.max(heaviest, room.load);
      lightest = Math.min(lightest, room.load);
    }
    const heavy = HEAVY_SHARE * heaviest;
    // Where every room is heavy, holding them back would help nobody.
    const mustHoldBack = this.#overrunMs > ALLOWANCE_MS && lightest < heavy;
    for (const room of this.#loads.values()) {
      room.isHeldBack = mustHoldBack && room.load >= heavy;
    }
  }

  /** The rooms that skipped ticks since the last report, or whose ticks outlasted the step. */
  report(): SlowRoom[] {
    const slow: SlowRoom[] = [];
    for (const [name, room] of this.#loads) {
      const { spentMs, ticks, skippedTicks } = room;
      const tickDuration = ticks ? spentMs / ticks : 0;
      if (skippedTicks || tickDuration > this.stepMs) {
        slow.push({ name, tickDuration, skippedTicks });
      }
      room.spentMs = room.ticks = room.skippedTicks = 0;
    }
    return slow;
  }
}
