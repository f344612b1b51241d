import { dematerialize, map, materialize, type Observable, Subject } from 'rxjs';
import { requireObject, requireObservable, requireString } from '../../internal/validate';
import { afterDisposal } from '../../loop/core';
import { onTick } from '../../loop/operators';
import type { GameEvent, Simulation } from '../../sim/definition';
import { TOLERANCE_MS } from '../../time/frames';
import { EventQueue, type ScheduledEvent, type TestHarness } from '../harness';
import { snapshot } from '../values';
import type { Recording } from './assert-rows';
import { type Kind, malformed, type Row } from './diagram';
import { Legend, requireEntries, type StreamEvent, type Table } from './legend';
import { MarbleMatch, type MarbleMatchOptions } from './marble-match';
import { isGameChild, keyEvents, sourceEvents, speedEvents } from './scheduled-events';
import { TimelinePaths } from './timeline-paths';

/** Ties a diagram's rows to a test's streams, and plays them. */
export class MarbleTest {
  readonly recordings = new Map<Row, Recording>();
  readonly #rows: readonly Row[];
  /** A column's length, in milliseconds. */
  readonly #columnMs: number;
  readonly #harness: TestHarness;
  readonly #paths: TimelinePaths;
  readonly #sourceEvents = new Map<Row, ScheduledEvent[]>();
  readonly #rollback: boolean;
  #playing = false;
  #hasMatch = false;

  constructor(rows: readonly Row[], columnMs: number, harness: TestHarness, rollback: boolean) {
    this.#rollback = rollback;
    this.#rows = rows;
    this.#columnMs = columnMs;
    this.#harness = harness;
    this.#paths = new TimelinePaths(harness.loop);
  }

  source<T>(name: string, table?: Table<T>): Observable<{ value: T; timeStamp: number }> {
    const row = this.#row('source', name, table);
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
    if (this.#playing) throw new Error('simulate: call it before the loop starts');
    this.#hasMatch = true;
    return new MarbleMatch(game, options, {
      loop: this.#harness.loop,
      seatRows: this.#rows.filter(({ kind }) => kind === 'seat'),
      rollback: this.#rollback,
      reachedColumn: () => Math.floor((this.#harness.time + TOLERANCE_MS) / this.#columnMs),
    });
  }

  output<T>(name: string, stream: Observable<T>, as?: Table<T> | ((value: T) => unknown)): void {
    const table = typeof as === 'function' ? undefined : as;
    const row = this.#row('output', name, table);
    requireObservable('output', 'stream', stream);
    if (this.recordings.has(row)) malformed(row.label, undefined, 'the test gives it two streams');
    const record = this.#recorder(row, table);
    // The projection is not a `map`, where its error would pass for the stream's own.
    const project = typeof as === 'function' ? as : (value: T) => value;
    this.#harness.subscriptions.add(
      stream.subscribe({
        next: (value) => record({ kind: 'value', value: snapshot(project(value)) }),
        error: (error: unknown) => record({ kind: 'error', value: snapshot(error), error }),
        complete: () => record({ kind: 'complete' }),
      }),
    );
  }

  /** Runs every frame. */
  play(script: readonly ScheduledEvent[]): void {
    const [rows, columnMs, harness] = [this.#rows, this.#columnMs, this.#harness];
    const forFrames: ScheduledEvent[][] = [];
    const forTicks: ScheduledEvent[][] = [];
    this.#playing = true;
    if (this.#rollback && !this.#hasMatch) {
      throw new Error('marbles: only a match can roll back, and the test never calls simulate');
    }

    for (const row of rows) {
      const { kind, name } = row;
      if (kind === 'ticks') this.#watchTicks(row);
      if (kind === 'key') forFrames.push(keyEvents(row, columnMs, harness));
      if (kind === 'source') forFrames.push(this.#sourceEvents.get(row) ?? unused(row));
      if (kind === 'output' && !this.recordings.has(row)) unused(row);
      if (kind === 'seat' && !this.#hasMatch) {
        malformed(row.label, undefined, 'the test never calls simulate');
      }
      if (kind === 'pause' || kind === 'scale') {
        (isGameChild(name) ? forTicks : forFrames).push(speedEvents(row, columnMs, this.#paths));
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
    this.#requireTimelines();
    harness.requireInputSubscribed();
  }

  /** Checks that the rows' timelines exist. Runs last, since a game may make one at any time. */
  #requireTimelines(): void {
    for (const { kind, name, label } of this.#rows) {
      if (!['ticks', 'pause', 'scale'].includes(kind) || this.#paths.wasAskedFor(name)) continue;
      const known = this.#paths.asked.join(', ');
      malformed(label, undefined, `the test never makes the timeline "${name}"; it has ${known}`);
    }
  }

  /** The current column. A column covers the time after the previous column's, up to its own. */
  #column(): number {
    return Math.max(0, Math.ceil((this.#harness.time - TOLERANCE_MS) / this.#columnMs));
  }

  #row(kind: Kind, name: string, table: Table<unknown> | undefined): Row {
    requireString(kind, 'name', name);
    if (this.#playing) throw new Error(`${kind}: call it for "${name}" before the loop starts`);
    const row = this.#rows.find((each) => each.kind === kind && each.name === name);
    if (!row) malformed(`${kind} ${name}`, undefined, 'the diagram has no such row');
    if (table !== undefined) {
      requireObject(kind, 'values', table);
      requireEntries(row, table);
    }
    return row;
  }

  #recorder(row: Row, table?: Table<unknown>): (event: StreamEvent) => void {
    const columns = row.columns.map((): StreamEvent[] => []);
    this.recordings.set(row, { legend: new Legend(table, row.columns.flat()), columns });
    return (event) => void columns[this.#column()]!.push(event);
  }

  #watchTicks(row: Row): void {
    const record = this.#recorder(row);
    const marks = this.#paths
      .find(row.name)
      .ticks({ name: 'marbles' })
      .pipe(map((): StreamEvent => ({ kind: 'value', value: 't' })));
    this.#harness.subscriptions.add(marks.subscribe(record));
  }
}

function unused({ kind, name, label }: Row): never {
  return malformed(label, undefined, `the test never calls ${kind}('${name}')`);
}
