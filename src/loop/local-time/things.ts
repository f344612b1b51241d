// Where a thing is, and when it ends. A thing is known by its shape, so that plain data and Babylon's
// objects both fit, and nothing of Babylon is imported.
import { intercept } from '../../internal/util';
import { fail, requireFinite, requireObject } from '../../internal/validate';

/** A place in the world. A `Vec3` and Babylon's `Vector3` fit. */
export interface Point {
  readonly x: number;
  readonly y: number;
  readonly z: number;
}

/**
 * Something that has a place: any object with a `position`, such as a mesh or the rules' own state,
 * a character controller, a physics body, or a particle system.
 */
export type Thing =
  | { readonly position: Point }
  | { getPosition(): Point }
  | { readonly transformNode: { readonly position: Point } }
  | { readonly emitter: Point | { readonly position: Point } | null };

/** Every member that one of the kinds of thing may have. */
interface Members extends Partial<Point> {
  readonly name?: unknown;
  readonly position?: Point;
  getPosition?(): Point;
  readonly transformNode?: Members;
  readonly emitter?: Members | null;
  readonly parent?: unknown;
  computeWorldMatrix?(force: boolean): { getTranslation(): Point };
  readonly isDisposed?: boolean | (() => boolean);
  readonly onDisposeObservable?: {
    add(callback: () => void): unknown;
    remove(observer: unknown): unknown;
  };
  dispose?(...args: unknown[]): void;
}

/** The object that stands for a thing. A physics body and its node are one thing. */
export function identityOf(thing: Thing | Point): object {
  return (thing as Members).transformNode ?? thing;
}

export function nameOf(thing: object): string {
  const { name } = thing as Members;
  return typeof name === 'string' && name ? name : 'thing';
}

/** The place of a thing in world space, or the point itself. */
export function positionOf(thing: object): Point {
  const members = thing as Members;
  const { position } = members;
  if (position) {
    // Babylon keeps a world matrix until it next renders, which would tie ticks to frames.
    return members.parent && members.computeWorldMatrix
      ? members.computeWorldMatrix(true).getTranslation()
      : position;
  }
  if (members.getPosition) return members.getPosition();
  return members.emitter ? positionOf(members.emitter) : (thing as Point);
}

export function requirePoint(call: string, name: string, point: Point): void {
  requireObject(call, name, point);
  if (Number.isFinite(point.x) && Number.isFinite(point.y) && Number.isFinite(point.z)) return;
  for (const axis of ['x', 'y', 'z'] as const) requireFinite(call, `${name}.${axis}`, point[axis]);
}

/** Checks an argument that should be a thing or a point, and returns its identity. */
export function requirePlace(call: string, name: string, thing: Thing | Point): object {
  requireObject(call, name, thing);
  const identity = identityOf(thing);
  const position = positionOf(identity);
  if (position?.x === undefined) fail(call, name, 'a point, or an object with a position', thing);
  requirePoint(call, position === thing ? name : `${name}'s position`, position);
  return identity;
}

/**
 * Calls `end` when a thing is disposed, or at once if it has been. Returns the function that stops
 * watching. A character controller announces nothing, so its `dispose` is wrapped.
 */
export function watchDisposal(thing: object, end: () => void): () => void {
  const members = thing as Members;
  const { isDisposed, onDisposeObservable: disposals } = members;
  if (typeof isDisposed === 'function' ? isDisposed.call(thing) : isDisposed) {
    end();
  } else if (disposals) {
    const observer = disposals.add(end);
    return () => void disposals.remove(observer);
  } else if (typeof members.dispose === 'function' && Object.isExtensible(thing)) {
    return intercept(members as Required<Members>, 'dispose', (dispose, ...args) => {
      end();
      return dispose(...args);
    });
  }
  return () => {};
}
