import type { CheckedBy, CommandParsers, GivenTo, ServerOnly } from './parser';

/**
 * The types that `defineSimulation` infers from a game's parsers and its `view`, and that the
 * drivers pass on. With no type arguments, it stands for any game.
 */
export interface GameTypes<
  Commands extends CommandParsers = CommandParsers,
  Settings = unknown,
  GivenSettings = Settings,
  ProfileData = unknown,
  GivenProfile = ProfileData,
  View = unknown,
  Result = unknown,
  GivenResult = Result,
> {
  readonly commands: Commands;
  /** What `create` gets, and what a driver's `settings` option takes. */
  readonly settings: Settings;
  readonly givenSettings: GivenSettings;
  /** The data of a seat's profile, and what a `profile` option takes. */
  readonly profile: ProfileData;
  readonly givenProfile: GivenProfile;
  /** `unknown` if the view has the state's type. */
  readonly view: View;
  /** What `result$` emits, and what `end` takes. */
  readonly result: Result;
  readonly givenResult: GivenResult;
}

/** A command as the rules get it: a union, which `type` tells apart. */
export type Command<Commands extends CommandParsers = CommandParsers> = {
  [Type in keyof Commands & string]: {
    /** The sender's seat, or null for a command from the server. */
    readonly seat: Commands[Type] extends ServerOnly ? null : number | null;
    readonly type: Type;
    readonly data: CheckedBy<Commands[Type]>;
  };
}[keyof Commands & string];

/** A command of one of these types: a union, which `type` tells apart. */
export type CommandOfType<Commands extends CommandParsers, Type extends keyof Commands> = {
  [Each in Type]: {
    readonly seat: Commands[Each] extends ServerOnly ? null : number | null;
    readonly type: Each;
    readonly data: CheckedBy<Commands[Each]>;
  };
}[Type];

/** The types of the commands that a player can send. */
export type PlayerCommandType<Commands extends CommandParsers> = {
  [Type in keyof Commands & string]: Commands[Type] extends ServerOnly ? never : Type;
}[keyof Commands & string];

/** The data argument of `send`, which a command without data may leave out. */
export type DataArgument<P> =
  undefined extends GivenTo<P> ? [data?: GivenTo<P>] : [data: GivenTo<P>];

/** A command as a test gives it, before its parser has run. */
export type GivenCommand<Commands extends CommandParsers = CommandParsers> = {
  [Type in keyof Commands & string]: { readonly type: Type } & (undefined extends GivenTo<
    Commands[Type]
  >
    ? { readonly data?: GivenTo<Commands[Type]> }
    : { readonly data: GivenTo<Commands[Type]> });
}[keyof Commands & string];

/** Who a player is, as they or the server said at joining. */
export interface Profile<Data = unknown> {
  readonly data: Data;
  /** 'server' if the server's own code gave the profile. A 'client' can claim anything. */
  readonly source: 'server' | 'client';
}

/** The state that a client of this game has. */
export type ViewOf<State, Types extends GameTypes> = unknown extends Types['view']
  ? State
  : Types['view'];

/** The `view` of `GameTypes`, from what the definition's `view` returns. */
export type OwnView<State, View> = [View] extends [never]
  ? unknown
  : [View] extends [State]
    ? unknown
    : View;

/**
 * The state as `step`, `seatRules` and `entities` get it. They run on the server's state and on a
 * client's view, so a field that only one of the two has is optional.
 */
export type StateOrView<State, View> = [View] extends [never]
  ? State
  : unknown extends View
    ? State
    : Merged<State, View>;

type Merged<State, View> = [View] extends [State]
  ? State
  : [State, View] extends [readonly (infer StateItem)[], readonly (infer ViewItem)[]]
    ? Merged<StateItem, ViewItem>[]
    : [State, View] extends [object, object]
      ? true extends IsUnion<State> | IsUnion<View>
        ? State | View
        : MergedFields<State, View>
      : [NonNullable<State>, NonNullable<View>] extends [object, object]
        ? Merged<NonNullable<State>, NonNullable<View>> | Extract<State | View, null | undefined>
        : State | View;

type MergedFields<State, View> = {
  [Key in keyof State as Key & keyof View]: Merged<State[Key], View[Key & keyof View]>;
} & Partial<Omit<State, keyof View> & Omit<View, keyof State>>;

type IsUnion<T, Whole = T> = T extends unknown ? ([Whole] extends [T] ? false : true) : never;
