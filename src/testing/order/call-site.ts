/** A subscription passes through several of RxJS's frames for each operator. */
const MAX_STACK_FRAMES = 200;
/** The file, line and column at the end of a frame, as V8, Firefox and Safari write them. */
const LOCATION = /(?:\(|@|at )([^()]+:\d+:\d+)\)?$/;
const OWN_FILE = /testing[\\/]order[\\/]call-site\..*/;

/** The place in the user's code from which the running call was made. */
export class CallSite {
  readonly #trace: Error;

  constructor() {
    const engine = Error as { stackTraceLimit?: number | undefined };
    const limit = engine.stackTraceLimit;
    engine.stackTraceLimit = MAX_STACK_FRAMES;
    this.#trace = new Error('call site');
    engine.stackTraceLimit = limit;
  }

  /** A file, line and column. Undefined if no code of the user's lies between the check and the call. */
  locate(): string | undefined {
    const frames = (this.#trace.stack ?? '').split('\n');
    const [own = '', ...callers] = frames.flatMap((frame) => LOCATION.exec(frame)?.[1] ?? []);
    // In a bundle, the library's frames cannot be told from the user's.
    if (!OWN_FILE.test(own)) return undefined;
    const library = own.replace(OWN_FILE, '');
    const first = callers.find((file) =>
      file.startsWith(library)
        ? /^testing.(harness|frame-rates)/.test(file.slice(library.length))
        : !/node_modules|^node:/.test(file),
    );
    return first?.startsWith(library) ? undefined : first;
  }
}
