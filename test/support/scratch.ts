import { execFile } from 'node:child_process';
import {
  cpSync,
  mkdirSync,
  mkdtempSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { root } from '../../scripts/project.mjs';

/** What a clone needs in order to build, apart from src/ and demos/. */
export const tooling = [
  '.gitignore',
  'LICENSE',
  'package.json',
  'package-lock.json',
  'rollup.config.mjs',
  'scripts',
  'tsconfig.json',
  'vite.config.mjs',
];

/** A temporary folder outside the checkout, for tests that must leave the checkout alone. */
export class Scratch {
  readonly dir = realpathSync(mkdtempSync(join(tmpdir(), 'tickstream-')));

  /** One that is removed when the current test ends. */
  static forTest(): Scratch {
    const scratch = new Scratch();
    onTestFinished(() => scratch.remove());
    return scratch;
  }

  path(...parts: string[]): string {
    return join(this.dir, ...parts);
  }

  write(files: Record<string, string>): this {
    for (const [file, text] of Object.entries(files)) {
      mkdirSync(dirname(this.path(file)), { recursive: true });
      writeFileSync(this.path(file), text);
    }
    return this;
  }

  /** Copies files and folders of the checkout, as they are now. */
  copy(...paths: string[]): this {
    for (const path of paths) cpSync(join(root, path), this.path(path), { recursive: true });
    return this;
  }

  /** Links to a folder of the checkout that is too large to copy. */
  link(path: string): this {
    mkdirSync(dirname(this.path(path)), { recursive: true });
    symlinkSync(join(root, path), this.path(path), 'junction');
    return this;
  }

  /** Runs a program here, and gives its exit code and output. */
  attempt(command: string, args: string[], env: NodeJS.ProcessEnv = {}) {
    // On Windows npm is a batch file, which only a shell can run.
    const shell = command === 'npm' && process.platform === 'win32';
    const options = { cwd: this.dir, env: { ...usersEnvironment(), ...env }, shell };
    return new Promise<{ code: unknown; stdout: string; stderr: string }>((resolve) => {
      execFile(command, shell ? args.map((arg) => `"${arg}"`) : args, options, (error, ...output) =>
        resolve({ code: error ? error.code : 0, stdout: output[0], stderr: output[1] }),
      );
    });
  }

  /** Runs a program that must succeed, and gives its standard output. */
  async run(command: string, args: string[], env?: NodeJS.ProcessEnv): Promise<string> {
    const { code, stdout, stderr } = await this.attempt(command, args, env);
    if (code === 0) return stdout;
    throw new Error(`${command} ${args.join(' ')} ended with ${String(code)}\n${stdout}${stderr}`);
  }

  remove(): void {
    rmSync(this.dir, { recursive: true, force: true, maxRetries: 3 });
  }
}

/** Our environment, without what Vitest or a Git hook added to it, and without colours. */
export function usersEnvironment(): NodeJS.ProcessEnv {
  const added = /^(VITEST.*|NODE_ENV|FORCE_COLOR|GIT_(DIR|INDEX_FILE|WORK_TREE))$/;
  const kept = Object.entries(process.env).filter(([name]) => !added.test(name));
  return { ...Object.fromEntries(kept), NO_COLOR: '1' };
}

/** A file of one of the checkout's tools, to run with `node`. */
export function tool(path: string): string {
  return join(root, 'node_modules', path);
}
