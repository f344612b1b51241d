// The saved rules of a game with pipelines, as a part of a snapshot on the wire.
import { isPlainObject } from '../../internal/data';
import { hasView, type ValidatedSimulation } from '../../sim/definition';
import { type Forecast, hasRules, readSavedRules, type SavedRules } from '../../sim/rules';
import type { TickMeta } from '../../sim/runner';
import { isNumber, isWhole, listOf, structOf } from '../wire';
import { packTimeline, unpackTimeline } from './timeline-data';

const isFactor = (value: unknown): value is number => isNumber(value) && value >= 0;
const RUN = /* @__PURE__ */ structOf({ factor: isFactor, ticks: isWhole });
const FORECAST = /* @__PURE__ */ structOf({
  present: isFactor,
  runs: /* @__PURE__ */ listOf(RUN),
  afterwards: isFactor,
});

export function packRules(rules: SavedRules, tick: number, hz: number): unknown {
  const timelines = rules.timelines.map((timeline) => packTimeline(timeline, tick, 1000 / hz));
  const forecasts = rules.forecasts?.map((forecast) => forecast && FORECAST.toWire(forecast));
  return { ...rules, timelines, ...(forecasts && { forecasts }) };
}

/**
 * Checks the rules that came from another machine. Whether they fit the code shows when they are
 * loaded. Returns undefined for a game that has only a `step`.
 */
export function unpackRules(
  data: unknown,
  game: ValidatedSimulation,
  { tick, seated }: TickMeta,
  clientSeat: number | undefined,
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
  const { forecasts, ...fields } = data;
  const rules = readSavedRules({ ...fields, timelines }, game.seats);

  // A scope without cells would load, and then never run.
  const runsAll = clientSeat === undefined || !hasView(game);
  const runs = (seat: number): boolean => (runsAll ? seated[seat]! : seat === clientSeat);
  const hasScopes =
    !!rules.shared === runsAll &&
    !!rules.rules === runsAll &&
    rules.seats.every((cells, seat) => !!cells === runs(seat));
  if (!hasScopes) throw new TypeError('its rules are not those that this player should run');
  if (runsAll) return rules;
  if (!Array.isArray(forecasts)) throw new TypeError("it lacks its timelines' effects");
  return { ...rules, forecasts: forecasts.map(readForecast) };
}

function readForecast(wire: unknown): Forecast | null {
  if (wire === null) return null;
  if (!FORECAST.accepts(wire)) throw new TypeError("a timeline's effects are damaged");
  return FORECAST.fromWire(wire);
}
