// Fixed-point arithmetic, which gives the same bits in every engine. Start at representation.ts.
// Every export of fixed.ts and fixed-vec3.ts is public, as a member of `fixed` or `fixedVec3`.

export { type Fixed, type FixedVec3, ONE, requireFixed, ZERO } from './representation';
/** Arithmetic on {@link Fixed} numbers, which gives the same bits in every engine. */
export * as fixed from './fixed';
/** Arithmetic on vectors of {@link Fixed} numbers. */
export * as fixedVec3 from './fixed-vec3';
