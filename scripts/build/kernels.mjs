import * as fs from 'node:fs';
import { createRequire } from 'node:module';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { root } from '../project.mjs';
import { cached } from './cache.mjs';

const DATA_SECTION = 11;

const flags = {
  common:
    '-O3 --noAssert --runtime stub --use abort= --enable simd --importMemory --noExportMemory',
  shared: '--enable threads --sharedMemory --maximumMemory 65536',
};

/**
 * Compiles AssemblyScript and inlines it, in Rollup, Vite and Vitest. An import of `./name.kernel`
 * gets the `Kernel` built from `./assembly/name.ts`, and its type from `./name.kernel.d.ts`.
 */
export function kernels() {
  return {
    name: 'kernels',
    enforce: /** @type {const} */ ('pre'),

    /**
     * @param {string} specifier
     * @param {string | undefined} importer
     */
    resolveId(specifier, importer) {
      if (importer === undefined || !/^\..*\.kernel$/.test(specifier)) return null;
      const path = resolve(dirname(importer), specifier);
      return join(dirname(path), 'assembly', `${basename(path, '.kernel')}.ts`);
    },

    /**
     * @this {{ addWatchFile(file: string): void }}
     * @param {string} id
     */
    async load(id) {
      if (!isAssembly(id)) return null;
      const sources = listSources();
      for (const file of sources) this.addWatchFile(file);

      return cached(inputsOf(id, sources), async () => {
        const unshared = await compileKernel(id);
        const shared = await compileKernel(id, `${flags.common} ${flags.shared}`);
        return `export default ${JSON.stringify({ unshared, shared })};\n`;
      });
    },
  };
}

/** @param {string} file */
function isAssembly(file) {
  return /^src[\\/].+[\\/]assembly[\\/].+\.ts$/.test(relative(root, file));
}

/** All of the AssemblyScript, since a kernel may import from another folder's. */
function listSources() {
  return fs
    .readdirSync(join(root, 'src'), { recursive: true, encoding: 'utf8' })
    .map((path) => join(root, 'src', path))
    .filter(isAssembly)
    .sort();
}

/**
 * @param {string} entry
 * @param {string[]} sources
 */
function inputsOf(entry, sources) {
  const compiler = createRequire(import.meta.url).resolve('assemblyscript/package.json');
  const files = [compiler, import.meta.filename, ...sources];
  const texts = files.flatMap((file) => [basename(file), fs.readFileSync(file, 'utf8')]);
  return [relative(root, entry), ...texts];
}

/**
 * @param {string} entry
 * @param {string} options
 * @returns {Promise<string>} The binary, in base64.
 */
export async function compileKernel(entry, options = flags.common) {
  // Loading the compiler takes a second, which a cached build is spared.
  const asc = await import('assemblyscript/asc');
  const name = relative(root, entry);
  let binary = Buffer.alloc(0);
  const stderr = asc.createMemoryStream();
  const { error } = await asc.main(
    [name, '--baseDir', root, '--outFile', 'kernel.wasm', ...options.split(' ')],
    {
      stderr,
      readFile(path, folder) {
        const file = resolve(folder, path);
        if (!fs.existsSync(file)) return null;
        const text = fs.readFileSync(file, 'utf8');
        // Every helper is inlined. Saying so in the source would lose us formatter and linter.
        const helpers = file === resolve(entry) ? /^function /gm : /^(export )?function /gm;
        return isAssembly(file) ? text.replace(helpers, '@inline $&') : text;
      },
      writeFile: (_path, contents) => void (binary = Buffer.from(contents)),
    },
  );
  if (error) throw new Error(`${name}: ${error.message}\n${stderr.toString()}`);
  if (sectionsOf(binary).includes(DATA_SECTION)) {
    throw new Error(
      `${name}: a kernel may have no static data (strings, arrays, classes, Math's tables), ` +
        'which would overwrite the heap',
    );
  }
  return binary.toString('base64');
}

/**
 * The ids of a module's sections. After an 8-byte header, each is an id, a LEB128 size and a body.
 *
 * @param {Buffer} binary
 */
function sectionsOf(binary) {
  const ids = [];
  for (let at = 8; at < binary.length;) {
    ids.push(binary.readUInt8(at++));
    let size = 0;
    for (let shift = 0, byte = 0x80; byte & 0x80; shift += 7) {
      byte = binary.readUInt8(at++);
      size |= (byte & 0x7f) << shift;
    }
    at += size;
  }
  return ids;
}
