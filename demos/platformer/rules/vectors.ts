import { Vector3 } from 'babylonjs';
// Unlike those of `Math`, these functions give the same bits in every browser.
import { cos, hypot, sin, type Vec3 } from 'tickstream/math';

export const vector = ({ x, y, z }: Vec3): Vector3 => new Vector3(x, y, z);
export const above = ({ x, y, z }: Vec3, height: number): Vec3 => ({ x, y: y + height, z });
export const distance = (a: Vec3, b: Vec3): number => hypot(a.x - b.x, a.y - b.y, a.z - b.z);
export const groundDistance = (a: Vec3, b: Vec3): number => hypot(a.x - b.x, a.z - b.z);

/** The vector that goes so far right and ahead, for somebody who faces `angle`. */
export function turned(right: number, ahead: number, angle: number): Vec3 {
  const [s, c] = [sin(angle), cos(angle)];
  return { x: right * c + ahead * s, y: 0, z: ahead * c - right * s };
}
