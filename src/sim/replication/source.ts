import type { Entity } from '../entities';
import type { ItemShape, Point } from './item';
import type { Detail } from './rules';

/** Reads a collection in the live state, whether that is a list or a table. */
export interface Source {
  readonly count: number;
  idAt(index: number): Entity['id'];
  /** Whatever the owner's field holds. An item is unowned unless that is a seat. */
  ownerAt(index: number): unknown;
  /** Writes an item's position into `point`. */
  locate(index: number, point: Point): void;
  /** Writes what a viewer gets of an item to the start of `values`, and returns its shape. */
  read(index: number, detail: Detail, values: unknown[]): ItemShape;
}
