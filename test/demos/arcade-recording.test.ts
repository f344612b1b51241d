import { readFileSync } from 'node:fs';
import { playRecording } from 'tickstream/testing';
import { expect, it } from 'vitest';
import { createGame } from '../../demos/arcade/game';
import { describeInBrowser } from '../support/browser';
import { Scratch, tool } from '../support/scratch';
import { eventually, openArcade } from './arcade-page';
import { copyTest, pauseInOverlay, pressInOverlay, saveRecording } from './recording-page';

const VITEST_CONFIG = `
import { kernels } from './scripts/build/kernels.mjs';
import { sourceAliases } from './scripts/project.mjs';

export default { plugins: [kernels()], resolve: { alias: sourceAliases } };
`;

describeInBrowser('the arcade’s overlay', () => {
  it('copies a test that passes under Vitest, and fails once a rule is broken', async () => {
    const { page, errors, score } = await openArcade();
    await page.keyboard.press('Enter');
    await page.keyboard.down('Space');
    await page.keyboard.press('d', { delay: 200 });
    await eventually(score).toBeGreaterThan(0);
    await pauseInOverlay(page);
    const test = await copyTest(page, 200);
    expect(errors).toEqual([]);
    await page.close();
    expect(test).toMatch(/^ +key Space +[-v=]+$/m);

    const project = Scratch.forTest()
      .copy('demos/arcade')
      .link('node_modules')
      .link('scripts')
      .write({ 'vitest.config.mjs': VITEST_CONFIG, 'demos/arcade/bug.test.ts': test });
    const vitest = () => project.attempt('node', [tool('vitest/vitest.mjs'), 'run', 'bug.test']);
    expect(await vitest()).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/Tests +1 passed/),
    });

    const rule = 'demos/arcade/rules/score.ts';
    const code = readFileSync(project.path(rule), 'utf8');
    project.write({ [rule]: code.replace('score.points + ', 'score.points + 1 + ') });
    expect(await vitest()).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('marbles: "output score" differs at'),
    });
  }, 300_000);

  it('saves a recording that plays in Node, after a lost focus, a load and a look back', async () => {
    const { page, errors, look, state, score, shipAt } = await openArcade();
    const { keyboard } = page;
    await keyboard.press('Enter');
    await keyboard.down('Space');
    await eventually(score).toBeGreaterThan(0);
    await keyboard.press('k');
    await eventually(() => page.textContent('#message')).toBe('Saved.');

    await page.evaluate(() => window.dispatchEvent(new Event('blur')));
    await eventually(state).toBe('paused');
    await page.evaluate(() => window.dispatchEvent(new Event('focus')));
    await keyboard.press('l');
    await keyboard.down('d');
    await eventually(shipAt('x')).toBeGreaterThan(1);
    await keyboard.up('d');

    // Dragging shows earlier states, which are no part of the game.
    await pauseInOverlay(page);
    await copyTest(page, 200);
    await pressInOverlay(page, 'Resume');
    await look(10);
    await pauseInOverlay(page);
    const last = playRecording(await saveRecording(page), createGame).at(-1)!;
    expect(last.score.points).toBe(await score());
    expect(last.players[0]!.at.x).toBeGreaterThan(1);
    expect(errors).toEqual([]);
  }, 300_000);
});
