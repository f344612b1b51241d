import { describe, expect, it } from 'vitest';
import { scenarioNames } from '../../soak/harness/scenarios.mjs';
import { Scratch } from '../support/scratch';

const soak = (scratch: Scratch, ...args: string[]) =>
  scratch.attempt(process.execPath, ['soak/run.mjs', ...args]);

/** Soaks an hour of ticks, in 60 rounds, that do what they are told. */
function soakPlanted({ start = '', tick = '', round = '' }, ...flags: string[]) {
  const scenario = `
    const kept = [];
    let ticks = 0;
    function play() {
      for (let tick = 0; tick < 3600; tick++) { ticks++; ${tick} }
      ${round}
    }
    export default { rounds: 60, quickRounds: 1, start() { ${start}; return { play, finish: () => ({ ticks }) }; } };`;
  const scratch = Scratch.forTest().copy('soak/run.mjs', 'soak/harness', 'bench/harness');
  return soak(scratch.write({ 'soak/scenarios/planted.mjs': scenario }), ...flags);
}

describe('npm run soak', () => {
  it('passes a scenario that makes garbage, and ends what it starts', async () => {
    const { code, stdout } = await soakPlanted({
      tick: 'kept[tick % 10] = { tick }',
      round: 'clearInterval(setInterval(() => {}, 1000)); new SharedArrayBuffer(100_000)',
    });
    expect(stdout).toMatch(/^planted +yes +\d+ s +0 +heap +[\d,]+ kB +-?\d+ kB +400 kB$/m);
    expect(stdout).toContain('planted: 216,000 ticks');
    expect(code).toBe(0);
  });

  it('fails a leak of four bytes a tick, and one of buffers', async () => {
    const { code, stdout, stderr } = await soakPlanted({
      tick: 'if (tick % 2) kept.push(tick)',
      round: 'kept.push(new ArrayBuffer(3600))',
    });
    expect(stderr).toContain('soak: planted: heap grew by');
    expect(stderr).toContain('soak: planted: external grew by 162 kB');
    expect(stdout).toMatch(/^planted +NO /m);
    expect(code).toBe(1);
  });

  it('fails a leak of shared memory, which Node does not count', async () => {
    const memory = 'new WebAssembly.Memory({ initial: 1, maximum: 1, shared: true })';
    const round = `kept.push(new SharedArrayBuffer(34_464), new Uint8Array(${memory}.buffer))`;
    const { code, stderr } = await soakPlanted({ round });
    expect(stderr).toContain('soak: planted: external grew by 4,500 kB');
    expect(code).toBe(1);
  });

  it.each([
    ['a timer', { start: 'setInterval(() => {}, 1000)' }, 'left running: Timeout'],
    [
      'what would not keep the process alive',
      { start: 'setInterval(() => {}, 1000).unref(); kept.push(new MessageChannel())' },
      'left running: Timeout, MESSAGEPORT',
    ],
    ['a lack of work', { round: 'ticks = 0' }, 'had no ticks'],
    ['an error', { round: 'throw new Error()' }, 'failed with exit code 1'],
  ])('fails %s', async (_, plant, fault) => {
    const { code, stderr } = await soakPlanted(plant, '--quick');
    expect(stderr).toContain(`soak: planted: ${fault}`);
    expect(code).toBe(1);
  });

  it('refuses an unknown scenario, and names the known ones', async () => {
    const { code, stderr } = await soakPlanted({}, 'lop');
    expect(stderr).toContain('unknown scenario "lop"\nusage: npm run soak -- [planted]');
    expect(code).toBe(1);
  });
});

// In this process and on the source, which spares a build and the loading of Babylon.
it.each(scenarioNames())('a sliver of %s does its work', { timeout: 120_000 }, async (name) => {
  const { default: scenario } = await import(`../../soak/scenarios/${name}.mjs`);
  const run = await scenario.start();
  for (let round = 0; round < scenario.quickRounds; round++) await run.play(round);
  const counts = Object.entries(run.finish());
  expect(counts).not.toEqual([]);
  expect(counts.filter(([, count]) => !count)).toEqual([]);
});
