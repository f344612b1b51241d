import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../../scripts/project.mjs';

/** The README's first code block in a language. */
export function readmeExample(language: 'ts' | 'js'): string {
  const readme = readFileSync(join(root, 'README.md'), 'utf8').replaceAll('\r\n', '\n');
  const code = new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, 'ms').exec(readme)?.[1];
  if (code === undefined) throw new Error(`README.md has no ${language} block`);
  return code;
}

/** The lines that an example says it prints, in its `// →` comments. */
export function promisedOutput(code: string): string[] {
  const lines = [...code.matchAll(/\/\/ → (.*)/g)].map((match) => match[1]!.trim());
  if (lines.length === 0) throw new Error('The example has no "// →" comment');
  return lines;
}
