import { dematerialize, map, materialize, type Observable, Subject } from 'rxjs';
import { requireObject, requireObservable, requireString } from '../../internal/validate';
import { afterDisposal } from '../../loop/core';
import { onTick } from '../../loop/operators';
import { TOLERANCE_MS } from '../../time/frames';
import { Agenda, type Cue, type Rig } from '../harness';
import { snapshot } from '../values';
import type { Recording } from './assert-rows';
import { type Kind, malformed, type Row } from './diagram';
import { Legend, type Notice, requireEntries, type Table } from './legend';
import { isGameChild, keyCues, sourceCues, speedCues } from './scheduled-events';
import { TimelinePaths } from './timeline-paths';

/** Ties a diagram's rows to a test's streams, and plays them. */
export class MarbleTest {
  readonly recordings = new Map<Row, Recording>();
  readonly #rows: readonly Row[];
  /** A column's length. */
  readonly #span: number;
  readonly #rig: Rig;
  readonly #paths: TimelinePaths;
  readonly #sourceCues = new Map<Row, Cue[]>();
  #playing = false;

  constructor(rows: readonly Row[], span: number, rig: Rig) {
    this.#rows = rows;
    this.#span = span;
    this.#rig = rig;
    this.#paths = new TimelinePaths(rig.loop);
  }

  source<T>(name: string, table?: Table<T>): Observable<{ value: T; timeStamp: number }> {
    const row = this.#row('source', name, table);
    const events = new Subject<{ value: T; timeStamp: number }>();
    const cues = sourceCues(row, this.#span, table, events);
    this.#sourceCues.set(row, [...(this.#sourceCues.get(row) ?? []), ...cues]);
    afterDisposal(this.#rig.loop).subscribe(() => events.complete());
    return events.asObservable();
  }

  inTicks<T>(name: string, table?: Table<T>): Observable<T> {
    const rig = this.#rig;
    return this.source(name, table).pipe(
      map(({ value }) => value),
      // So that an end waits for its tick, too.
      materialize(),
      onTick(rig.loop, { at: () => rig.time }),
      dematerialize(),
    );
  }

  output<T>(name: string, stream: Observable<T>, as?: Table<T> | ((value: T) => unknown)): void {
    const table = typeof as === 'function' ? undefined : as;
    const row = this.#row('output', name, table);
    requireObservable('output', 'stream', stream);
    if (this.recordings.has(row)) malformed(row.label, undefined, 'the test gives it two streams');
    const note = this.#recorder(row, table);
    // Not a `map`: what a projection throws must not pass for the stream's own error.
    const project = typeof as === 'function' ? as : (value: T) => value;
    this.#rig.watchers.add(
      stream.subscribe({
        next: (value) => note({ kind: 'value', value: snapshot(project(value)) }),
        error: (error: unknown) => note({ kind: 'error', value: snapshot(error), error }),
        complete: () => note({ kind: 'complete' }),
      }),
    );
  }

  /** Runs every frame. */
  play(script: readonly Cue[]): void {
    const [rows, span, rig] = [this.#rows, this.#span, this.#rig];
    const forFrames: Cue[][] = [];
    const forTicks: Cue[][] = [];
    this.#playing = true;

    for (const row of rows) {
      const { kind, name } = row;
      if (kind === 'ticks') this.#watchTicks(row);
      if (kind === 'key') forFrames.push(keyCues(row, span, rig));
      if (kind === 'source') forFrames.push(this.#sourceCues.get(row) ?? unused(row));
      if (kind === 'output' && !this.recordings.has(row)) unused(row);
      if (kind === 'pause' || kind === 'scale') {
        (isGameChild(name) ? forTicks : forFrames).push(speedCues(row, span, this.#paths));
      }
    }
    const input = new Agenda([...forFrames.flat(), ...script]);
    const speeds = new Agenda(forTicks.flat());
    rig.beforeTick = () => rig.perform(speeds, this.#column() * span);

    const frames = rows.find(({ kind }) => kind === 'frames');
    for (const column of rows[0]!.columns.keys()) {
      if (frames && !frames.columns[column]!.length) continue;
      rig.frame(column * span, input);
      rig.guard(() => rig.perform(speeds, column * span));
    }
    this.#requireTimelines();
    rig.requireInputHeard();
  }

  /** For the end of the run, since a game may make a timeline at any time. */
  #requireTimelines(): void {
    for (const { kind, name, label } of this.#rows) {
      if (!['ticks', 'pause', 'scale'].includes(kind) || this.#paths.wasAskedFor(name)) continue;
      const known = this.#paths.asked.join(', ');
      malformed(label, undefined, `the test never makes the timeline "${name}"; it has ${known}`);
    }
  }

  /** A column covers the time since the one before, up to its own. */
  #column(): number {
    return Math.max(0, Math.ceil((this.#rig.time - TOLERANCE_MS) / this.#span));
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

  #recorder(row: Row, table?: Table<unknown>): (notice: Notice) => void {
    const columns = row.columns.map((): Notice[] => []);
    this.recordings.set(row, { legend: new Legend(table, row.columns.flat()), columns });
    return (notice) => void columns[this.#column()]!.push(notice);
  }

  #watchTicks(row: Row): void {
    const note = this.#recorder(row);
    const marks = this.#paths
      .find(row.name)
      .ticks({ name: 'marbles' })
      .pipe(map((): Notice => ({ kind: 'value', value: 't' })));
    this.#rig.watchers.add(marks.subscribe(note));
  }
}

function unused({ kind, name, label }: Row): never {
  return malformed(label, undefined, `the test never calls ${kind}('${name}')`);
}
