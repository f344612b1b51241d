import { pathOf } from '../../internal/data';
import { isSchema, type Parser } from '../definition';

interface SchemaResult {
  readonly value?: unknown;
  readonly issues?: readonly {
    readonly message: string;
    readonly path?: readonly (PropertyKey | { readonly key: PropertyKey })[];
  }[];
}

/** Returns what a parser makes of the data. Throws what the parser throws, or a schema's first issue. */
export function runParser(name: string, parser: Parser, data: unknown): unknown {
  const result = isSchema(parser) ? parser['~standard'].validate(data) : parser(data);
  if (result instanceof Promise) {
    result.catch(() => undefined);
    throw new TypeError(`the parser of ${name} returned a promise, and must be synchronous`);
  }
  if (!isSchema(parser)) return result;

  const { value, issues } = result as SchemaResult;
  if (!issues) return value;
  const { message = 'not valid', path = [] } = issues[0] ?? {};
  const keys = Array.from(path, (step) => {
    const key = typeof step === 'object' ? step.key : step;
    return typeof key === 'number' ? key : String(key);
  });
  throw new TypeError(keys.length ? `${pathOf(name, keys)}: ${message}` : message);
}
