/**
 * The number `alpha` of the way from `from` to `to`. The result is exact at both ends and between
 * equal values, so a body at rest does not shimmer. An `alpha` outside 0 to 1 extrapolates.
 *
 *     lerp(10, 20, 0.25)  // 12.5
 */
export function lerp(from: number, to: number, alpha: number): number {
  return alpha === 1 ? to : from + (to - from) * alpha;
}
