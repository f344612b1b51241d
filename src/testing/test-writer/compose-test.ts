import { describe } from '../../internal/validate';
import {
  entriesThrough,
  type Entry,
  formatRecording,
  isTick,
  parseRecording,
  type Recording,
} from '../../recording/format';
import { needsViewPauses } from '../../recording/player';
import type { Trace } from '../../recording/recorder';
import { diagramLiteral } from './diagram-text';
import { drawInput } from './input-rows';
import { stringLiteral, templateLiteral } from './literals';
import { drawOutput } from './output-rows';
import { type GameImport, readGameImport, requireStretch, type Stretch } from './test-options';

/** What a page has at hand for a test. `from` and `to` are both included. */
export interface TestParts extends Stretch {
  /** The text of `recorder.save()`. */
  readonly recording: string;
  /** The traced streams. */
  readonly names: Iterable<string>;
  /** The traced values. Those outside the stretch are passed over. */
  readonly traces: readonly Trace[];
  readonly game?: GameImport | undefined;
}

const CALL = 'Copy as test';
const MIN_TIMEOUT_MS = 30_000;

/** The text of a Vitest file that plays a recording, and expects what happened in a stretch of it. */
export function composeTest(parts: TestParts): string {
  const recording = parseRecording(CALL, parts.recording);
  requireStretch(CALL, parts, recording.ticks);
  const game = readGameImport(CALL, 'game', parts.game);
  const entries = entriesThrough(recording.entries, parts.to);
  // A stream that began after the stretch gets no row. Nor do values that came too late for a full recording.
  const counts = countChecksums(entries, parts);
  const names = [...parts.names].filter((name) => counts.has(name));
  const traces = new Map(
    names.map((name) => {
      const own = parts.traces.filter((trace) => trace.name === name && trace.tick >= parts.from);
      if (own.length < counts.get(name)!) {
        throw new Error(
          `${CALL}: the values of ${describe(name)} at tick ${parts.from} are no longer kept. ` +
            'Choose a later stretch, or give the saved recording to writeTest',
        );
      }
      return [name, own.slice(0, counts.get(name)).filter(({ tick }) => tick <= parts.to)];
    }),
  );
  // A page cannot tell its view's pauses from the game's, and the test must pass as it is.
  const viewPauses = entries.some(needsViewPauses);
  return layOutTest(CALL, { ...recording, entries }, traces, parts, { game, viewPauses });
}

/** How many values each stream that has begun by the stretch's end has in the stretch. */
function countChecksums(entries: readonly Entry[], { from, to }: Stretch): Map<string, number> {
  const counts = new Map<string, number>();
  let tick = -1;
  for (const entry of entries) {
    if (isTick(entry) && ++tick > to) break;
    if (entry.kind !== 'checksum') continue;
    const isCounted = tick >= from && entry.checksum !== undefined;
    counts.set(entry.name, (counts.get(entry.name) ?? 0) + Number(isCounted));
  }
  return counts;
}

/**
 * @param recording - The recording, cut after the stretch.
 * @param traces - Each traced stream's values in the stretch.
 */
export function layOutTest(
  call: string,
  recording: Omit<Recording, 'ticks'>,
  traces: ReadonlyMap<string, readonly Trace[]>,
  stretch: Stretch,
  { game, viewPauses }: { readonly game: GameImport; readonly viewPauses: boolean },
): string {
  const { from, to } = stretch;
  if (!traces.size) {
    throw new Error(
      `${call}: the game has no traced stream by tick ${to}, so the test would expect nothing. ` +
        "Name an output inside the game, as in score$.pipe(traced(loop, 'score'))",
    );
  }
  const input = drawInput(recording.entries, stretch);
  const outputs = [...traces].map(([name, own]) => drawOutput(name, own, stretch, '      '));
  const rows = [...input.rows, ...outputs.map(({ row }) => row)];
  // A game that ran in real time plays again within that time.
  const timeoutMs = Math.max(
    MIN_TIMEOUT_MS,
    Math.ceil((to * recording.settings.step) / 1000) * 1000,
  );
  const notes = ['// Each column is one tick. Edit the output rows to what should have happened.'];
  if (input.rows.some(({ kind }) => kind !== 'key')) {
    notes.push(
      '// Axes and sticks are drawn rounded. A column that you leave alone keeps its exact value.',
    );
  }
  if (input.hasPointer)
    notes.push('// PointerX and PointerY have no rows, and play as they were recorded.');
  if (viewPauses) {
    notes.push(
      "// viewPauses repeats the loop's pauses and scales. If the game makes them all, delete it, so that a lost one shows.",
    );
  }
  const imported = game.name === 'createGame' ? game.name : `${game.name} as createGame`;

  return `import { marbles } from 'tickstream/testing';
import { test } from 'vitest';
import { ${imported} } from ${stringLiteral(game.from)};

${notes.join('\n')}
test('${from === to ? `tick ${from}` : `ticks ${from} to ${to}`}', { timeout: ${timeoutMs} }, () =>
  marbles(
    ${diagramLiteral(rows, from, '    ')},
    ({ output, traced }) => {
${outputs.map(({ statement }) => statement).join('\n')}
    },
    { after: { recording, game: createGame, tick: ${from}${viewPauses ? ', viewPauses: true' : ''} } },
  ),
);

const recording = ${templateLiteral(`\n${formatRecording({ ...recording, entries: withoutChecksums(recording.entries) })}`)};
`;
}

/** The test verifies no checksum, and they may be half of a recording. The streams' names stay. */
function withoutChecksums(entries: readonly Entry[]): Entry[] {
  return entries.filter((entry) => entry.kind !== 'checksum' || entry.checksum === undefined);
}
