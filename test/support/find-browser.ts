import { accessSync, constants, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';

export const howToGetOne =
  'install Chrome or Chromium (on Debian: apt install chromium), or set CHROME_PATH to its executable';

const commands = [
  'chromium',
  'chromium-browser',
  'google-chrome',
  'google-chrome-stable',
  'chrome',
];

/** The path of Chromium or Chrome, if there is one. Throws if CHROME_PATH is set and wrong. */
export function findBrowser(env = process.env, places = usualPlaces(env)): string | undefined {
  if (env.CHROME_PATH) {
    if (isExecutable(env.CHROME_PATH)) return env.CHROME_PATH;
    throw new Error(`CHROME_PATH must name an executable file, got "${env.CHROME_PATH}"`);
  }
  const extension = process.platform === 'win32' ? '.exe' : '';
  const folders = (env.PATH ?? '').split(delimiter).filter(Boolean);
  const onPath = commands.flatMap((name) => folders.map((dir) => join(dir, name + extension)));
  return [...onPath, ...places].find(isExecutable);
}

/** Under CI a missing browser is a failure: a green run must mean that every test ran. */
export function isBrowserRequired(env = process.env): boolean {
  return !['', '0', 'false'].includes(env.CI?.toLowerCase() ?? '');
}

function usualPlaces(env: NodeJS.ProcessEnv): string[] {
  switch (process.platform) {
    case 'darwin':
      return ['/Applications', join(homedir(), 'Applications')].flatMap((dir) =>
        ['Google Chrome', 'Chromium'].map((app) => join(dir, `${app}.app/Contents/MacOS`, app)),
      );
    case 'win32':
      return [env.PROGRAMFILES, env['PROGRAMFILES(X86)'], env.LOCALAPPDATA].flatMap((dir) =>
        dir
          ? ['Google/Chrome', 'Chromium'].map((app) => join(dir, app, 'Application/chrome.exe'))
          : [],
      );
    default:
      return [
        ...commands.map((name) => `/usr/bin/${name}`),
        '/opt/google/chrome/chrome',
        '/snap/bin/chromium',
      ];
  }
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
