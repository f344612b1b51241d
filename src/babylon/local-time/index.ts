// Local time for Babylon's objects. rewind-body.ts takes a body or a character back through its past,
// and zoned-particles.ts gives each particle the time of its place. The zones and the rewind's clock
// are in loop/local-time, and physics/body-times.ts runs bodies on the time of zones.
export { rewindBody } from './rewind-body';
export { bindParticlesToZones } from './zoned-particles';
