import type { LoopRunner } from '../../loop/core';

/** A queue of events that can mute those from before a clock reading. */
interface EventQueue {
  muteBefore(reading: number): void;
}

/** Notices that a loop has been stopped or started. The loop itself announces neither. */
export class RestartWatch {
  readonly #loop: LoopRunner;
  /** The loop's subscription to its clock, as last seen. A new subscription means a restart. */
  #connection: unknown;

  constructor(loop: LoopRunner) {
    this.#loop = loop;
    this.#connection = loop.connection;
  }

  /** Whether the loop is stopped, or has made a start that `muteIfRestarted` has not seen yet. */
  get isStopped(): boolean {
    const { connection } = this.#loop;
    return !connection || connection !== this.#connection;
  }

  /** Mutes the events from before the loop's start or restart, as if they had come in a pause. */
  muteIfRestarted(queue: EventQueue): void {
    const { connection, readings } = this.#loop;
    if (!connection || connection === this.#connection) return;
    this.#connection = connection;
    queue.muteBefore(readings.latest);
  }
}
