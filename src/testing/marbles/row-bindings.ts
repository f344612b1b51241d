import { filter, map, type Observable, Subject } from 'rxjs';
import { describe, requireObject, requireObservable, requireString } from '../../internal/validate';
import { loopOf } from '../../loop/core';
import { channelsOf } from '../../recording/channels';
import type { TestHarness } from '../harness';
import { snapshot } from '../values';
import type { Recording } from './assert-rows';
import { type Kind, labelOf, malformed, type Row } from './diagram';
import { Legend, numberListed, requireEntries, type StreamEvent, type Table } from './legend';
import { TimelinePaths } from './timeline-paths';

/** Ties a diagram's rows to a test's streams and timelines, and records what the streams send. */
export class RowBindings {
  readonly recordings = new Map<Row, Recording>();
  readonly paths: TimelinePaths;
  isPlaying = false;
  readonly #rows: readonly Row[];
  readonly #harness: TestHarness;
  readonly #column: () => number;
  readonly #traces = new Subject<{ name: string; value: unknown }>();
  /** The names that the game has given to the operator `traced`. */
  readonly #tracedNames = new Set<string>();
  /** The names that the test has given to its own `traced`. */
  readonly #askedNames = new Set<string>();

  /** @param column - Gives the current column, which may lie outside the diagram. */
  constructor(rows: readonly Row[], harness: TestHarness, column: () => number) {
    this.#rows = rows;
    this.#harness = harness;
    this.#column = column;
    this.paths = new TimelinePaths(harness.loop);
    channelsOf(loopOf(harness.loop)).traceListeners.add((name, notification) => {
      this.#tracedNames.add(name);
      if (notification?.kind === 'N') this.#traces.next({ name, value: notification.value });
    });
  }

  runSetUp(setUp: () => unknown): void {
    let returned: unknown;
    this.#harness.runUserCode(() => (returned = setUp()), 'in set-up');
    if (returned instanceof Promise) throw new TypeError('marbles: setUp must not be async');
  }

  /** The row that a call in the test's set-up names. */
  find(kind: Kind, name: string, table?: Table<unknown>): Row {
    requireString(kind, 'name', name);
    if (this.isPlaying) throw new Error(`${kind}: call it for "${name}" before the loop starts`);
    const row = this.#rows.find((each) => each.kind === kind && each.name === name);
    if (!row) malformed(labelOf(kind, name), undefined, 'the diagram has no such row');
    if (table !== undefined) {
      requireObject(kind, 'values', table);
      requireEntries(row, table);
    }
    return row;
  }

  traced<T>(name: string): Observable<T> {
    requireString('traced', 'name', name);
    this.#askedNames.add(name);
    return this.#traces.pipe(
      filter((trace) => trace.name === name),
      map(({ value }) => value as T),
    );
  }

  output<T>(
    name: string,
    stream: Observable<T>,
    as?: Table<T> | readonly T[] | ((value: T) => unknown),
  ): void {
    const table = typeof as === 'function' || Array.isArray(as) ? undefined : (as as Table<T>);
    const row = this.find('output', name, table);
    requireObservable('output', 'stream', stream);
    if (this.recordings.has(row)) malformed(row.label, undefined, 'the test gives it two streams');
    const listed = Array.isArray(as) ? numberListed(row, as) : undefined;
    const record = this.#recorder(row, listed?.table ?? table, listed?.marks);
    // The projection is not a `map`, where its error would pass for the stream's own.
    const project = typeof as === 'function' ? as : (value: T) => value;
    this.#harness.subscriptions.add(
      stream.subscribe({
        next: (value) => {
          if (row.columns[this.#column()])
            record({ kind: 'value', value: snapshot(project(value)) });
        },
        error: (error: unknown) => record({ kind: 'error', value: snapshot(error), error }),
        complete: () => record({ kind: 'complete' }),
      }),
    );
  }

  /** Ends the set-up. */
  start(): void {
    this.isPlaying = true;
    for (const row of this.#rows) {
      if (row.kind === 'ticks') this.#watchTicks(row);
      if (row.kind === 'output' && !this.recordings.has(row)) unused(row);
    }
  }

  /** Checks that the rows' timelines exist. Runs last, since a game may make one at any time. */
  requireTimelines(): void {
    for (const { kind, name, label } of this.#rows) {
      if (!['ticks', 'pause', 'scale'].includes(kind) || this.paths.wasAskedFor(name)) continue;
      const known = this.paths.asked.join(', ');
      malformed(label, undefined, `the test never makes the timeline "${name}"; it has ${known}`);
    }
  }

  /** Checks that the game, or else the recording, has each stream that the test has asked for. */
  requireTraced(recordedNames: readonly string[] = []): void {
    const names = new Set([...this.#tracedNames, ...recordedNames]);
    const missing = [...this.#askedNames].find((name) => !names.has(name));
    if (missing === undefined) return;
    throw new Error(
      `marbles: the game has subscribed to no traced stream named ${describe(missing)}; ` +
        `it has ${[...names].map((name) => describe(name)).join(', ') || 'none'}`,
    );
  }

  #recorder(
    row: Row,
    table?: Table<unknown>,
    expected = row.columns,
  ): (event: StreamEvent) => void {
    const columns = row.columns.map((): StreamEvent[] => []);
    this.recordings.set(row, { legend: new Legend(table, row.columns.flat()), expected, columns });
    return (event) => {
      // An error from before the first column must not pass unseen.
      const column = event.kind === 'error' ? Math.max(0, this.#column()) : this.#column();
      columns[column]?.push(event);
    };
  }

  #watchTicks(row: Row): void {
    const record = this.#recorder(row);
    const marks = this.paths
      .find(row.name)
      .ticks({ name: 'marbles' })
      .pipe(map((): StreamEvent => ({ kind: 'value', value: 't' })));
    this.#harness.subscriptions.add(marks.subscribe(record));
  }
}

export function unused({ kind, name, label }: Row): never {
  return malformed(label, undefined, `the test never calls ${kind}('${name}')`);
}
