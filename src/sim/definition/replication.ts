import type { Table } from '../../columns/table';

/**
 * How a server sends a game's collections. Each key is a field of the state that holds a list of
 * objects or a table. The rest of the state is sent whole.
 *
 * @example
 * replicate: {
 *   ships: { owner: 'seat', position: ['x', 'y'], viewer: true, fields: { fuel: 'owner' } },
 *   rocks: { position: ['x', 'y'], visibleTo: { within: 50 }, fields: { x: 0.01, y: 0.01 } },
 * }
 */
export type Replication<State> = {
  readonly [
    Name in keyof State & string as [ItemOf<State[Name]>] extends [never] ? never : Name
  ]?: CollectionRules<ItemOf<State[Name]>>;
};

/** How one list or table is sent. A table's items are its rows, and their fields are its columns. */
export interface CollectionRules<Item = unknown> {
  /** The field that tells a list's items apart; 'id' by default. A table uses its rows' ids. */
  readonly id?: FieldOf<Item, string | number>;
  /** The field that holds the owner's seat. A player always sees what they own, and unrounded. */
  readonly owner?: FieldOf<Item, number>;
  /** Two or three fields with an item's coordinates, or the path to a vector such as `{ x, y }`. */
  readonly position?:
    | readonly [FieldOf<Item, number>, FieldOf<Item, number>, FieldOf<Item, number>?]
    | VectorPath<Item>;
  /** Whether a player looks from the items of this collection that they own. */
  readonly viewer?: boolean;
  /**
   * Who is sent an item; 'everyone' by default. An item comes into sight `within` a distance of a
   * viewer, and leaves once it is a `margin` further away, which is a tenth more by default.
   */
  readonly visibleTo?: 'everyone' | 'owner' | { readonly within: number; readonly margin?: number };
  /** For each field: the precision to round it to, 'never', 'owner', or rules for its own fields. */
  readonly fields?: FieldRules<Item>;
  /** How much this collection counts on a link that cannot carry every change; 1 by default. */
  readonly priority?: number;
}

export type FieldRule<Value = unknown> = number | 'never' | 'owner' | FieldRules<Value>;

export type FieldRules<Value = unknown> = unknown extends Value
  ? AnyFieldRules
  : [ObjectsIn<Value>] extends [never]
    ? never
    : { readonly [Key in KeyOf<ObjectsIn<Value>>]?: FieldRule<ValueAt<ObjectsIn<Value>, Key>> };

interface AnyFieldRules {
  readonly [field: string]: number | 'never' | 'owner' | AnyFieldRules | undefined;
}

type ItemOf<Collection> = Collection extends Pick<Table, 'idAt'> & {
  readonly columns: infer Columns;
}
  ? Record<keyof Columns, number>
  : Collection extends readonly (infer Item extends object)[]
    ? Item
    : never;

/** The rules for a list apply to each of its elements. */
type ObjectsIn<Value> = Value extends readonly (infer Element)[]
  ? ObjectsIn<Element>
  : Value extends ArrayBufferView
    ? never
    : Extract<Value, object>;

/** The keys and values of any member of a union. */
type KeyOf<Item> = Item extends unknown ? keyof Item & string : never;
type ValueAt<Item, Key> = Item extends unknown ? Item[Key & keyof Item] : never;

type FieldOf<Item, Value> = unknown extends Item
  ? string
  : {
      [Key in KeyOf<Item>]: NonNullable<ValueAt<Item, Key>> extends Value ? Key : never;
    }[KeyOf<Item>];

type VectorPath<Item> = unknown extends Item
  ? string
  : {
      [Key in KeyOf<Item>]: ValueAt<Item, Key> extends { readonly x: number }
        ? Key
        : `${Key}.${FieldOf<ObjectsIn<ValueAt<Item, Key>>, { readonly x: number }>}`;
    }[KeyOf<Item>];

/** Whether a game's state holds secrets, so that each client gets only its own part of it. */
export function hasView(game: { readonly view?: unknown; readonly replicate?: unknown }): boolean {
  return game.view !== undefined || game.replicate !== undefined;
}
