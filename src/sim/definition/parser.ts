import { fail } from '../../internal/validate';

/** The part of a [Standard Schema](https://standardschema.dev) that tickstream uses. */
export interface StandardSchemaLike<Given = unknown, Checked = unknown> {
  readonly '~standard': {
    readonly validate: (value: unknown) => unknown;
    readonly types?: { readonly input: Given; readonly output: Checked } | undefined;
  };
}

/**
 * Checks data that comes from outside the rules, and gives the data its type. A parser is a function
 * that returns the checked data or throws, or a Standard Schema such as Zod's. It is synchronous.
 */
export type Parser<Checked = unknown> =
  | StandardSchemaLike<unknown, Checked>
  | ((data: unknown) => Checked);

/** A command that no player can send. See {@link serverOnly}. */
export interface ServerOnly<Inner extends Parser = Parser> {
  readonly serverOnly: Inner;
}

/** A game's commands: a parser for each type. */
export type CommandParsers = Readonly<Record<string, Parser | ServerOnly>>;

/** What a parser returns, and the rules get. */
export type CheckedBy<P> = P extends { readonly serverOnly: infer Inner }
  ? CheckedBy<Inner>
  : P extends StandardSchemaLike<unknown, infer Checked>
    ? Checked
    : P extends (data: never) => infer Checked
      ? Checked
      : unknown;

/** What a caller gives to a parser: a schema's input type, or the type that a function returns. */
export type GivenTo<P> = P extends { readonly serverOnly: infer Inner }
  ? GivenTo<Inner>
  : P extends StandardSchemaLike<infer Given>
    ? Given
    : CheckedBy<P>;

/**
 * Marks a command that only the server can send, with `room.send`. A player who sends it is refused.
 *
 * @example
 * defineSimulation({ ...basics, commands: { grant: serverOnly((coins) => Number(coins)) } });
 */
export function serverOnly<Inner extends Parser>(parser: Inner): ServerOnly<Inner> {
  requireParser('serverOnly', 'parser', parser);
  return { serverOnly: parser };
}

export function isServerOnly(entry: unknown): entry is ServerOnly {
  return typeof entry === 'object' && !!entry && 'serverOnly' in entry;
}

/** Whether a parser is a schema. ArkType's schemas are functions too, so ask this first. */
export function isSchema(parser: unknown): parser is StandardSchemaLike {
  const standard = (parser as Partial<StandardSchemaLike> | null | undefined)?.['~standard'];
  return typeof standard?.validate === 'function';
}

export function requireParser(call: string, name: string, parser: unknown): void {
  if (typeof parser !== 'function' && !isSchema(parser))
    fail(call, name, 'a function or a Standard Schema', parser);
}
