import { dematerialize, map, materialize, type Observable, Subject } from 'rxjs';
import { afterDisposal } from '../../loop/core';
import { onTick } from '../../loop/operators';
import type { GameEvent, Simulation } from '../../sim/definition';
import { TOLERANCE_MS } from '../../time/frames';
import { EventQueue, type ScheduledEvent, type TestHarness } from '../harness';
import { type ControlTables, isControlRow, planInput } from './control-rows';
import { malformed, type Row } from './diagram';
import type { Table } from './legend';
import { MarbleMatch, type MarbleMatchOptions } from './marble-match';
import { RowBindings, unused } from './row-bindings';
import { controlEvents, isGameChild, sourceEvents, speedEvents } from './scheduled-events';

/** Plays a diagram whose columns are spans of clock time. */
export class MarbleTest {
  readonly bindings: RowBindings;
  readonly #rows: readonly Row[];
  /** A column's length, in milliseconds. */
  readonly #columnMs: number;
  readonly #harness: TestHarness;
  readonly #sourceEvents = new Map<Row, ScheduledEvent[]>();
  readonly #rollback: boolean;
  #hasMatch = false;

  constructor(rows: readonly Row[], columnMs: number, harness: TestHarness, rollback: boolean) {
    this.#rollback = rollback;
    this.#rows = rows;
    this.#columnMs = columnMs;
    this.#harness = harness;
    this.bindings = new RowBindings(rows, harness, () => this.#column());
  }

  source<T>(name: string, table?: Table<T>): Observable<{ value: T; timeStamp: number }> {
    const row = this.bindings.find('source', name, table);
    const events = new Subject<{ value: T; timeStamp: number }>();
    const scheduled = sourceEvents(row, this.#columnMs, table, events);
    this.#sourceEvents.set(row, [...(this.#sourceEvents.get(row) ?? []), ...scheduled]);
    afterDisposal(this.#harness.loop).subscribe(() => events.complete());
    return events.asObservable();
  }

  inTicks<T>(name: string, table?: Table<T>): Observable<T> {
    const harness = this.#harness;
    return this.source(name, table).pipe(
      map(({ value }) => value),
      // Materialized, so that an error or a completion waits for its tick too.
      materialize(),
      onTick(harness.loop, { at: () => harness.time }),
      dematerialize(),
    );
  }

  simulate<State, Input, Event extends GameEvent>(
    game: Simulation<State, Input, Event>,
    options: MarbleMatchOptions<State, Input> = {},
  ): MarbleMatch<State, Input, Event> {
    if (this.bindings.isPlaying) throw new Error('simulate: call it before the loop starts');
    this.#hasMatch = true;
    return new MarbleMatch(game, options, {
      loop: this.#harness.loop,
      seatRows: this.#rows.filter(({ kind }) => kind === 'seat'),
      rollback: this.#rollback,
      reachedColumn: () => Math.floor((this.#harness.time + TOLERANCE_MS) / this.#columnMs),
    });
  }

  /** Runs every frame. */
  play(script: readonly ScheduledEvent[], tables: ControlTables): void {
    const [rows, columnMs, harness] = [this.#rows, this.#columnMs, this.#harness];
    const forFrames: ScheduledEvent[][] = [];
    const forTicks: ScheduledEvent[][] = [];
    if (this.#rollback && !this.#hasMatch) {
      throw new Error('marbles: only a match can roll back, and the test never calls simulate');
    }

    this.bindings.start();
    for (const row of rows) {
      const { kind, name } = row;
      if (isControlRow(row)) {
        forFrames.push(controlEvents(planInput([row], tables), columnMs, harness));
      }
      if (kind === 'source') forFrames.push(this.#sourceEvents.get(row) ?? unused(row));
      if (kind === 'seat' && !this.#hasMatch) {
        malformed(row.label, undefined, 'the test never calls simulate');
      }
      if (kind === 'pause' || kind === 'scale') {
        (isGameChild(name) ? forTicks : forFrames).push(
          speedEvents(row, columnMs, this.bindings.paths),
        );
      }
    }
    const input = new EventQueue([...forFrames.flat(), ...script]);
    const speeds = new EventQueue(forTicks.flat());
    harness.beforeTick = () => harness.perform(speeds, this.#column() * columnMs);

    const frames = rows.find(({ kind }) => kind === 'frames');
    for (const column of rows[0]!.columns.keys()) {
      if (frames && !frames.columns[column]!.length) continue;
      harness.frame(column * columnMs, input);
      harness.runUserCode(() => harness.perform(speeds, column * columnMs));
    }
    this.bindings.requireTimelines();
    harness.requireInputSubscribed();
  }

  /** The current column. A column covers the time after the previous column's, up to its own. */
  #column(): number {
    return Math.max(0, Math.ceil((this.#harness.time - TOLERANCE_MS) / this.#columnMs));
  }
}
