import { intercept } from '../../internal/util';
import type { Loop, TimeSource } from '../../loop/core';

/** Finds timelines by path for a diagram, and knows which of them the test's code has asked for. */
export class TimelinePaths {
  readonly #loop: Loop;
  /** Full paths, from `loop` or `real`. A path stays here after its timeline is disposed. */
  readonly #asked = new Set(['loop', 'real']);
  readonly #watched = new WeakSet<TimeSource>();
  #finding = false;

  constructor(loop: Loop) {
    this.#loop = loop;
    this.#watch(loop, 'loop');
    this.#watch(loop.real, 'real');
  }

  /**
   * Finds `loop`, `real`, `world`, `world/enemies` or `real/menu`. A missing timeline is made, so
   * that a row applies to a timeline that the test asks for later.
   */
  find(path: string): TimeSource {
    const [first, ...names] = namesIn(path);
    const root: TimeSource = first === 'real' ? this.#loop.real : this.#loop;
    this.#finding = true;
    const found = names.reduce((parent, name) => parent.timeline(name), root);
    this.#finding = false;
    return found;
  }

  wasAskedFor(path: string): boolean {
    return this.#asked.has(namesIn(path).join('/'));
  }

  /** The paths that the test has asked for, as a row would write them. */
  get asked(): string[] {
    return [...this.#asked].map((path) => path.replace(/^loop\//, ''));
  }

  /**
   * Wraps `timeline()`, because asking for a timeline that a row has made leaves no other trace.
   */
  #watch(source: TimeSource, path: string): void {
    if (this.#watched.has(source)) return;
    this.#watched.add(source);
    intercept(source, 'timeline', (timeline, name) => {
      const child = timeline(name);
      if (!this.#finding) this.#asked.add(`${path}/${name}`);
      this.#watch(child, `${path}/${name}`);
      return child;
    });
  }
}

/** A path's names, starting with its root. */
function namesIn(path: string): string[] {
  const names = path.split('/').filter(Boolean);
  return names[0] === 'real' || names[0] === 'loop' ? names : ['loop', ...names];
}
