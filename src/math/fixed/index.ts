// Fixed-point arithmetic, which gives the same bits in every engine. Start at representation.ts.
// Every export of fixed.ts and fixed-vec3.ts is public, as a member of `fixed` or `fixedVec3`.

export { type Fixed, type FixedVec3, ONE, requireFixed, ZERO } from './representation';
export * as fixed from './fixed';
export * as fixedVec3 from './fixed-vec3';
