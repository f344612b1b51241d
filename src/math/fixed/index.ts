export { type Fixed, type FixedVec3, ONE, requireFixed, ZERO } from './representation';
/** Arithmetic on {@link Fixed} numbers, which gives the same bits in every engine. */
export * as fixed from './fixed';
/** Arithmetic on vectors of {@link Fixed} numbers. */
export * as fixedVec3 from './fixed-vec3';
