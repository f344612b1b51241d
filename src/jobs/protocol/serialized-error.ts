/**
 * An error as plain data. A structured clone would lose the error's name and fields, and on some
 * platforms its stack.
 */
export interface SerializedError {
  readonly name: string;
  readonly message: string;
  readonly stack?: string;
  readonly fields?: Readonly<Record<string, unknown>>;
  readonly cause?: SerializedError;
}

const MAX_CAUSES = 4;
const ERROR_CLASSES = [TypeError, RangeError, SyntaxError, ReferenceError, URIError, EvalError];

export function serializeError(error: unknown, causes = MAX_CAUSES): SerializedError {
  if (!(error instanceof Error)) return { name: 'Error', message: toText(error) };
  const { name, message, stack, cause } = error;
  const isPlain = (value: unknown): boolean =>
    ['string', 'number', 'boolean'].includes(typeof value);
  return {
    // User code may have put anything in these fields, which must survive both a clone and JSON.
    name: toText(name),
    message: toText(message),
    stack: typeof stack === 'string' ? stack : undefined,
    fields: Object.fromEntries(Object.entries(error).filter(([, value]) => isPlain(value))),
    cause: cause !== undefined && causes ? serializeError(cause, causes - 1) : undefined,
  };
}

export function deserializeError({ name, message, stack, fields, cause }: SerializedError): Error {
  const Kind = ERROR_CLASSES.find((kind) => kind.name === name) ?? Error;
  const error = new Kind(message, cause && { cause: deserializeError(cause) });
  if (error.name !== name) error.name = name;
  return Object.assign(error, fields, stack ? { stack } : {});
}

/** Describes a thrown value, for an error message. */
export function toText(thrown: unknown): string {
  if (thrown instanceof Error) return thrown.message;
  try {
    return typeof thrown === 'object' ? JSON.stringify(thrown) : String(thrown as string);
  } catch {
    return 'an object that is not an Error';
  }
}
