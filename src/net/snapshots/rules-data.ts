// The saved rules of a game with pipelines, as a part of a snapshot on the wire.
import { isPlainObject } from '../../internal/data';
import type { ValidatedSimulation } from '../../sim/definition';
import { hasRules, readSavedRules, type SavedRules } from '../../sim/rules';
import type { TickMeta } from '../../sim/runner';
import { packTimeline, unpackTimeline } from './timeline-data';

export function packRules(rules: SavedRules, tick: number, hz: number): unknown {
  const timelines = rules.timelines.map((timeline) => packTimeline(timeline, tick, 1000 / hz));
  return { ...rules, timelines };
}

/**
 * Checks the rules that came from another machine. Whether they fit the code shows when they are
 * loaded. Returns undefined for a game that has only a `step`.
 */
export function unpackRules(
  data: unknown,
  game: ValidatedSimulation,
  { tick, seated }: TickMeta,
): SavedRules | undefined {
  if (!hasRules(game)) {
    if (data === undefined) return undefined;
    throw new TypeError('it has rules, and the game has only a step');
  }
  if (!isPlainObject(data) || !Array.isArray(data.timelines) || !data.timelines.length) {
    throw new TypeError("it lacks the game's rules");
  }
  const timelines = data.timelines.map((timeline, place) =>
    unpackTimeline(timeline, place, tick, 1000 / game.hz),
  );
  const rules = readSavedRules({ ...data, timelines }, game.seats);
  // A scope without cells would load, and then never run.
  const isWhole =
    rules.shared && rules.rules && rules.seats.every((cells, seat) => !!cells === seated[seat]);
  if (!isWhole) throw new TypeError('its rules are not those of the match and its players');
  return rules;
}
