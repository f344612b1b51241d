import {
  fail,
  requireKnownOptions,
  requireObject,
  requireString,
  requireWhole,
} from '../../internal/validate';
import { IDENTIFIER } from './literals';

/** The longest stretch that a test draws. A longer row would no longer be read. */
export const MAX_TEST_TICKS = 300;

/** Where a written test imports the game's function from. */
export interface GameImport {
  /** The name of the export, or 'default'. */
  readonly name: string;
  /** The module, as the test's file would import it. */
  readonly from: string;
}

/** The indexes of a stretch's first and last ticks. */
export interface Stretch {
  readonly from: number;
  readonly to: number;
}

export function requireStretch(call: string, { from, to }: Stretch, recordedTicks: number): void {
  requireWhole(call, 'from', from, 0);
  requireWhole(call, 'to', to, from);
  if (to >= recordedTicks) fail(call, 'to', `below ${recordedTicks}, where the recording ends`, to);
  const limit = from + MAX_TEST_TICKS - 1;
  if (to > limit)
    fail(call, 'to', `at most ${limit}, since a test draws up to ${MAX_TEST_TICKS} ticks`, to);
}

export function readGameImport(
  call: string,
  option: string,
  game: GameImport = { name: 'createGame', from: './game' },
): GameImport {
  requireObject(call, option, game);
  requireKnownOptions(`${call}: ${option}`, game, ['name', 'from']);
  requireString(call, `${option}.name`, game.name);
  if (!IDENTIFIER.test(game.name)) fail(call, `${option}.name`, 'the name of an export', game.name);
  requireString(call, `${option}.from`, game.from);
  return game;
}
