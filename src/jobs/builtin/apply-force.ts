import { type Columns, requireTable, type RowId, type Table } from '../../columns/table';
import type { Vec3 } from '../../math/geometry';
import type { Moving, Turning } from './body-columns';
import { requireVector } from './body-step';

const CALL = 'applyForce';

/**
 * Adds a force to a body for its next step. A force that acts at a point adds a torque too, and
 * needs the `spinColumns`. To push many bodies, add to `fx`, `fy` and `fz` in a loop or a row job.
 *
 *     applyForce(crates, id, { x: 0, y: 400, z: 0 }, corner);
 *
 * @param at - A point in the world. By default the force acts on the centre.
 */
export function applyForce(
  table: Table & { readonly columns: Columns<Moving> },
  id: RowId,
  force: Vec3,
  at?: Vec3,
): void {
  const node = requireTable(CALL, table);
  requireVector(CALL, 'force', force);
  if (at !== undefined) requireVector(CALL, 'at', at);
  const { x, y, z, fx, fy, fz, tx, ty, tz } = node.columns as Columns<Moving & Turning>;
  if (!(fx && fy && fz)) throw new TypeError(`${CALL}: the table needs the bodyColumns`);
  if (at && !(tx && ty && tz))
    throw new TypeError(`${CALL}: at needs a table with the spinColumns`);
  node.requireOwn(CALL);
  const row = node.locate(CALL, id);

  fx[row]! += force.x;
  fy[row]! += force.y;
  fz[row]! += force.z;
  if (!at) return;
  const arm = { x: at.x - x[row]!, y: at.y - y[row]!, z: at.z - z[row]! };
  tx[row]! += arm.y * force.z - arm.z * force.y;
  ty[row]! += arm.z * force.x - arm.x * force.z;
  tz[row]! += arm.x * force.y - arm.y * force.x;
}
