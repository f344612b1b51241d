import { readdirSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { Scratch } from '../support/scratch';
import { install, installTimeout, itWorksInNode, sources } from './consumer';

describe('installed from a Git URL', () => {
  const repository = new Scratch();
  const game = new Scratch();

  beforeAll(async () => {
    const settings = ['user.name=test', 'user.email=test@example.invalid', 'commit.gpgSign=false'];
    const git = (...args: string[]) =>
      repository.run('git', [...settings.flatMap((setting) => ['-c', setting]), ...args]);

    repository.copy(...sources);
    await git('init');
    await git('add', '.');
    await git('commit', '--message', 'The working tree');
    await install(game, `git+${pathToFileURL(repository.dir).href}`);
  }, installTimeout);

  afterAll(() => {
    repository.remove();
    game.remove();
  });

  it('does not bring Babylon along', () => {
    const installed = readdirSync(game.path('node_modules'));
    expect(installed).toContain('tickstream');
    expect(installed.filter((name) => name.includes('babylon'))).toEqual([]);
  });

  itWorksInNode(game);
});
