// Takes Havok's bodies back through their past. Start at rewind-body.ts. The clock and the memory are
// in loop/local-time, and physics/ runs bodies on the time of zones.
export { rewindBody } from './rewind-body';
