import { expect, it } from 'vitest';
import type { Scratch } from '../support/scratch';

const usersTest = `
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { map } from 'rxjs';
import { onTick } from 'tickstream';
import { checkFrameRates, inputScript, marbles } from 'tickstream/testing';

const indices = ({ loop, output }) => output('index', loop.tick$, ({ index }) => index);

test('right marbles', () => marbles('output index  -012', indices));
test('wrong marbles', () => marbles('output index  -013', indices));
test('frame rates', () => {
  const game = (loop, input$) => input$.pipe(onTick(loop), map(() => loop.time));
  const { last } = checkFrameRates(game, { step: 10, input: inputScript().tap('Space', 42) });
  assert.equal(last, 50);
});
`;

/** The marble kit needs no particular test runner. */
export function itTestsWithNode(game: Scratch): void {
  it('gives marbles that work under node --test', async () => {
    game.write({ 'game.test.js': usersTest });
    const args = ['--test', '--test-reporter=tap', 'game.test.js'];
    const { code, stdout } = await game.attempt('node', args);
    expect(stdout.match(/^(not )?ok .*/gm)).toEqual([
      'ok 1 - right marbles',
      'not ok 2 - wrong marbles',
      'ok 3 - frame rates',
    ]);
    expect(stdout).toContain('"output index" differs at column 3 (50 ms): expected 3, got 2');
    expect(code).toBe(1);
  });
}
