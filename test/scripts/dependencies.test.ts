import { rmSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { whyInstall } from '../../scripts/dependencies.mjs';
import { Scratch } from '../support/scratch';

describe('whyInstall', () => {
  function installedProject() {
    const binary = { version: '1.0.0', optional: true, cpu: [process.arch] };
    const packages = {
      '': { version: '0.0.0' },
      'node_modules/tool': { version: '1.0.0', optionalDependencies: { here: '1', away: '1' } },
      'node_modules/here': { ...binary, os: [process.platform] },
      'node_modules/away': { ...binary, os: ['elsewhere'] },
    };
    return Scratch.forTest().write({
      'package-lock.json': JSON.stringify({ packages }),
      'node_modules/.package-lock.json': '{}',
      'node_modules/tool/package.json': '{ "version": "1.0.0" }',
      'node_modules/here/package.json': '{ "version": "1.0.0" }',
    });
  }

  it('finds no reason when the lockfile is met', () => {
    expect(whyInstall(installedProject().dir)).toBeUndefined();
  });

  it.each([
    ['node_modules', 'node_modules is missing or incomplete'],
    ['node_modules/.package-lock.json', 'node_modules is missing or incomplete'],
    ['node_modules/tool', 'node_modules/tool is not at version 1.0.0'],
    ['node_modules/here', 'node_modules/tool has no binary for this machine'],
  ])('notices that %s is gone', (path, reason) => {
    const project = installedProject();
    rmSync(project.path(path), { recursive: true });
    expect(whyInstall(project.dir)).toBe(reason);
  });

  it.each(['{ "version": "0.9.0" }', '{ "vers'])('notices a stale or torn package: %s', (text) => {
    const project = installedProject().write({ 'node_modules/tool/package.json': text });
    expect(whyInstall(project.dir)).toBe('node_modules/tool is not at version 1.0.0');
  });
});

describe('the install script', { timeout: 120_000 }, () => {
  const install = ['scripts/install.mjs'];

  it('installs development dependencies once, whatever npm is told to omit', async () => {
    const project = Scratch.forTest().copy('scripts').write({
      'package.json': '{ "name": "game", "exports": {} }',
      'tool/package.json': '{ "name": "tool", "version": "1.0.0" }',
    });
    await project.run('npm', ['pack', './tool']);
    await project.run('npm', ['install', '--save-dev', '--package-lock-only', 'tool-1.0.0.tgz']);
    const env = { NODE_ENV: 'production', npm_config_omit: 'dev' };

    const first = await project.attempt('node', install, env);
    expect(first).toMatchObject({ code: 0, stdout: '' });
    expect(first.stderr).toContain('Installing dependencies');
    expect(await project.attempt('node', install, env)).toEqual({
      code: 0,
      stdout: '',
      stderr: '',
    });
  });

  it('fails when npm does', async () => {
    const withoutLockfile = Scratch.forTest().copy('scripts', 'package.json');
    expect(await withoutLockfile.attempt('node', install)).toMatchObject({ code: 1 });
  });
});
