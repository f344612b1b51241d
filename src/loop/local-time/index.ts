// Time that differs from place to place, and time that runs backwards for chosen things. For zones,
// start at zones.ts: zone-field.ts multiplies the zones at a point, and local-timeline.ts gives a
// thing that speed. For rewinding, start at rewind.ts: history.ts holds the past of one thing.
export { deltaOf, isWithin } from './placed-timeline';
export {
  createRewind,
  requireRewind,
  type Rewind,
  type RewindOptions,
  type TrackOptions,
} from './rewind';
export { type Point, positionOf, type Thing } from './things';
export type { Zone, ZoneOptions } from './zone';
export type { ZoneField } from './zone-field';
export { createZones, requireZones, type Zones } from './zones';
