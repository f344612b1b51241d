/** The terms of the polynomial. With five, a matrix is within 1e-4 of a slerp's. */
export const ARC_TERMS = 5;

/** Chebyshev's points between cosines of 0 and 1, which spread the error evenly. */
const COSINES = /* @__PURE__ */ Float64Array.from(
  { length: ARC_TERMS },
  (_, index) => (1 + Math.cos(((index + 0.5) * Math.PI) / ARC_TERMS)) / 2,
);
const terms = /* @__PURE__ */ new Float64Array(ARC_TERMS);

/**
 * A straight blend of two rotations passes through the same points as a slerp, only at other times.
 * The weight that lands where a slerp by `weight` does depends on nothing but the cosine between
 * them, so it is fitted once a frame, and a row then needs no trigonometry.
 *
 * @param out - Gets the polynomial in that cosine, lowest power first.
 */
export function fitArc(weight: number, out: Float32Array): void {
  for (let i = 0; i < ARC_TERMS; i++) {
    const angle = Math.acos(COSINES[i]!);
    const part = Math.sin(weight * angle);
    terms[i] = part / (part + Math.sin((1 - weight) * angle));
  }
  // Newton's divided differences, then his form multiplied out.
  for (let order = 1; order < ARC_TERMS; order++) {
    for (let i = ARC_TERMS - 1; i >= order; i--) {
      terms[i] = (terms[i]! - terms[i - 1]!) / (COSINES[i]! - COSINES[i - order]!);
    }
  }
  for (let point = ARC_TERMS - 2; point >= 0; point--) {
    for (let i = point; i < ARC_TERMS - 1; i++) terms[i]! -= COSINES[point]! * terms[i + 1]!;
  }
  out.set(terms);
}
