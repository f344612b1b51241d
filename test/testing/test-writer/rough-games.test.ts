import type { Observable } from 'rxjs';
import type { ControlEvent, Loop } from 'tickstream';
import { createRandom } from 'tickstream/math';
import { writeTest } from 'tickstream/testing';
import { describe, expect, it } from 'vitest';
import { parseRecording } from '../../../src/recording/format';
import { createGame, playRoughly } from '../../recording/rig';
import { editRow, runWritten } from './written';

const RUNS = Number(process.env.RUNS ?? 12);

describe.each([30, 60, 144])('tests written from rough games at %i fps', (fps) => {
  it('pass as they are, and fail once a rule or an output is changed', () => {
    let brokenRules = 0;
    for (let seed = 1; seed <= RUNS; seed++) {
      const random = createRandom(seed);
      const { text } = playRoughly(seed, 150, fps);
      const { ticks } = parseRecording('test', text);
      const to = seed % 4 ? random.int(0, ticks - 1) : ticks - 1;
      const from = Math.max(0, to - random.int(0, 60));
      const file = writeTest(text, createGame, { from, to });
      runWritten(file, createGame);

      const column = random.int(0, to - from);
      const changed = editRow(
        file,
        'output gifts',
        (marks) =>
          marks.slice(0, column) + (marks[column] === '7' ? '8' : '7') + marks.slice(column + 1),
      );
      expect(() => runWritten(changed, createGame), `seed ${seed}`).toThrow(
        `"output gifts" differs at tick ${from + column} (column ${column})`,
      );

      const faster = (loop: Loop, input$: Observable<ControlEvent>) => createGame(loop, input$, 2);
      if (writeTest(text, faster, { from, to, verify: false }) === file) continue;
      brokenRules++;
      expect(() => runWritten(file, faster), `seed ${seed}`).toThrow('"output x" differs at tick');
    }
    expect(brokenRules).toBeGreaterThan(RUNS / 3);
  });
});
