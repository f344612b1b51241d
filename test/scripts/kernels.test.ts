import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { compileKernel } from '../../scripts/build/kernels.mjs';

function compile(code: string) {
  const dir = mkdtempSync(join(tmpdir(), 'tickstream-kernels-'));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  writeFileSync(join(dir, 'kernel.ts'), code);
  return compileKernel(join(dir, 'kernel.ts'));
}

it('refuses a kernel with static data, and builds one without', async () => {
  await expect(
    compile('export function at(i: usize): u8 { return load<u8>(memory.data<u8>([1, 2]) + i); }'),
  ).rejects.toThrow(/kernel\.ts: a kernel may have no static data/);

  const binary = await compile('export function at(i: usize): u8 { return load<u8>(i); }');
  expect(WebAssembly.validate(Buffer.from(binary, 'base64'))).toBe(true);
});
