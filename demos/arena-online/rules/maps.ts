import { createMap, fourOf, PILLARS } from '../../arena/rules/map';

/** Each map leaves the corners free for the players, and one spot near the middle for the ball. */
export const MAPS = {
  pillars: PILLARS,
  yard: createMap([...fourOf('pillar', 5.5, 5.5, 1.5, 1.5), ...fourOf('step', 0, 7, 4, 1)]),
  alleys: createMap([...fourOf('pillar', 2.5, 5.5, 7, 1), ...fourOf('step', -4, 8.5, 1, 3)]),
};

export type MapName = keyof typeof MAPS;

export const MAP_NAMES = Object.keys(MAPS) as MapName[];
