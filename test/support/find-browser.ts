import { accessSync, constants, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';

export const chromium = {
  name: 'Chrome or Chromium',
  variable: 'CHROME_PATH',
  /** The first is also Debian's package. With no windows to set up, it opens pages twice as fast. */
  commands: [
    'chromium-headless-shell',
    'chromium',
    'chromium-browser',
    'google-chrome',
    'google-chrome-stable',
    'chrome',
  ],
  onMac: ['Google Chrome', 'Chromium'].map((app) => `${app}.app/Contents/MacOS/${app}`),
  onWindows: ['Google/Chrome', 'Chromium'].map((app) => `${app}/Application/chrome.exe`),
  onLinux: ['/opt/google/chrome/chrome', '/snap/bin/chromium'],
};

export type BrowserKind = typeof chromium;

export const firefox: BrowserKind = {
  name: 'Firefox',
  variable: 'FIREFOX_PATH',
  commands: ['firefox-esr', 'firefox'],
  onMac: ['Firefox.app/Contents/MacOS/firefox'],
  onWindows: ['Mozilla Firefox/firefox.exe'],
  onLinux: ['/opt/firefox/firefox'],
};

/** The path of a browser, if there is one. Throws if its variable is set and wrong. */
export function findBrowser(
  kind: BrowserKind,
  env = process.env,
  places = usualPlaces(kind, env),
): string | undefined {
  const chosen = env[kind.variable];
  if (chosen) {
    if (isExecutable(chosen)) return chosen;
    throw new Error(`${kind.variable} must name an executable file, got "${chosen}"`);
  }
  const extension = process.platform === 'win32' ? '.exe' : '';
  const folders = (env.PATH ?? '').split(delimiter).filter(Boolean);
  const onPath = kind.commands.flatMap((name) => folders.map((dir) => join(dir, name + extension)));
  return [...onPath, ...places].find(isExecutable);
}

export function requireBrowser(kind: BrowserKind): string {
  const path = findBrowser(kind);
  if (path === undefined) throw new Error(`No ${kind.name} found: ${howToGet(kind)}.`);
  return path;
}

/** A wrong path does not count as missing: it is a mistake, for the tests to fail on. */
export function isMissing(kind: BrowserKind): boolean {
  return !process.env[kind.variable] && !findBrowser(kind);
}

export function howToGet({ commands, variable }: BrowserKind): string {
  return `install it (on Debian: apt install ${commands[0]}), or set ${variable} to its executable`;
}

/** Under CI a missing browser is a failure: a green run must mean that every test ran. */
export function isBrowserRequired(env = process.env): boolean {
  return !['', '0', 'false'].includes(env.CI?.toLowerCase() ?? '');
}

function usualPlaces(kind: BrowserKind, env: NodeJS.ProcessEnv): string[] {
  const within = (folders: (string | undefined)[], files: string[]) =>
    folders.flatMap((dir) => (dir ? files.map((file) => join(dir, file)) : []));

  switch (process.platform) {
    case 'darwin':
      return within(['/Applications', join(homedir(), 'Applications')], kind.onMac);
    case 'win32':
      return within([env.PROGRAMFILES, env['PROGRAMFILES(X86)'], env.LOCALAPPDATA], kind.onWindows);
    default:
      return [...within(['/usr/bin'], kind.commands), ...kind.onLinux];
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
