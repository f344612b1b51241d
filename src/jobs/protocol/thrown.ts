/** An error as plain data. A structured clone would lose its name and fields, and in places its stack. */
export interface Thrown {
  readonly name: string;
  readonly message: string;
  readonly stack?: string;
  readonly fields?: Readonly<Record<string, unknown>>;
  readonly cause?: Thrown;
}

const MAX_CAUSES = 4;
const KINDS = [TypeError, RangeError, SyntaxError, ReferenceError, URIError, EvalError];

export function packError(error: unknown, causes = MAX_CAUSES): Thrown {
  if (!(error instanceof Error)) return { name: 'Error', message: toText(error) };
  const { name, message, stack, cause } = error;
  const isPlain = (value: unknown): boolean =>
    ['string', 'number', 'boolean'].includes(typeof value);
  return {
    // Code may have put anything in these, and they must survive both a clone and JSON.
    name: toText(name),
    message: toText(message),
    stack: typeof stack === 'string' ? stack : undefined,
    fields: Object.fromEntries(Object.entries(error).filter(([, value]) => isPlain(value))),
    cause: cause !== undefined && causes ? packError(cause, causes - 1) : undefined,
  };
}

export function unpackError({ name, message, stack, fields, cause }: Thrown): Error {
  const Kind = KINDS.find((kind) => kind.name === name) ?? Error;
  const error = new Kind(message, cause && { cause: unpackError(cause) });
  if (error.name !== name) error.name = name;
  return Object.assign(error, fields, stack ? { stack } : {});
}

/** What was thrown, in words. */
export function toText(thrown: unknown): string {
  if (thrown instanceof Error) return thrown.message;
  try {
    return typeof thrown === 'object' ? JSON.stringify(thrown) : String(thrown as string);
  } catch {
    return 'an object that is not an Error';
  }
}
