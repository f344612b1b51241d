import type { TimelineNode } from '../../loop/core';
import type { Bindings } from '../actions';
import { type ControlEvent, isRelative } from '../controls';
import { isPadAxis, PAD_CONNECTED } from '../devices';
import { readersOf, repeatersOf, usersOf } from './keys';
import { type Pad, SeatedPlayer } from './local-player';
import type { Seat } from './seat';

/**
 * For this long after a player has left, no other player takes their pad, which may still be in their
 * hands. It is longer than a frame, so no event that came early with that frame changes its owner.
 */
const PUT_DOWN_MS = 500;

/** A control event, with the pad's number taken out of its name. */
export interface Change {
  readonly event: ControlEvent;
  /** The index of the pad that sent the event. Undefined for a key. */
  readonly pad: number | undefined;
  /** Whether the control has just gone past half of its travel. */
  readonly isPress: boolean;
}

export interface RosterRules<B extends Bindings<B>> {
  /** The controls that join, if the game has listed them. */
  readonly joinControls: readonly string[] | undefined;
  canJoin(): boolean;
  /** Called after any change of the players or their pads. */
  onChange(joined?: SeatedPlayer<B>): void;
}

/** Who has which seat and which pad. The router decides when it hears of each event. */
export class Roster<B extends Bindings<B>> {
  /** The players, by seat. Each change makes a new array. */
  players: readonly SeatedPlayer<B>[] = [];
  readonly #node: TimelineNode;
  readonly #seats: readonly Seat<B>[];
  readonly #rules: RosterRules<B>;
  /** The pads that are plugged in, by index. */
  readonly #pads = new Map<number, Pad>();
  /** The values of the controls that are not at rest: by pad, and under undefined for the keys. */
  readonly #positions = new Map<number | undefined, Map<string, number>>();
  /** When a leaving player last put each pad down, in the loop's time. */
  readonly #putDownAt = new Map<number, number>();
  /** The pads that have gone back to their players in this tick. */
  readonly #returned = new Set<number>();

  constructor(node: TimelineNode, seats: readonly Seat<B>[], rules: RosterRules<B>) {
    this.#node = node;
    this.#seats = seats;
    this.#rules = rules;
  }

  get freeSeats(): Seat<B>[] {
    return this.#seats.filter((seat) => !this.players.some(({ place }) => place === seat));
  }

  /** The players who get a change, as things stand. */
  recipientsOf({ event: { control, value }, pad }: Change): readonly SeatedPlayer<B>[] {
    if (pad !== undefined) {
      return control === PAD_CONNECTED ? [] : this.players.filter((player) => player.pad === pad);
    }
    const readers = readersOf(this.players, control);
    if (value !== 0) return readers;
    return this.players.filter((each) => readers.includes(each) || each.awaitsRelease(control));
  }

  /**
   * Whether a change must wait for its tick: it may give or take a seat or a pad, or a player who
   * comes or goes before then would change its recipients.
   */
  mustWait({ event: { control }, pad, isPress }: Change): boolean {
    if (pad === undefined) {
      if (repeatersOf(this.players, control).length) return true;
      return isPress && !!this.#seatJoinedByKey(control);
    }
    if (control === PAD_CONNECTED || !this.#pads.has(pad)) return true;
    return isPress && !this.#ownerOf(pad);
  }

  /** The seat that this button of a free pad would take. */
  seatJoinedByPad(control: string): Seat<B> | undefined {
    if (isPadAxis(control) || this.#rules.joinControls?.includes(control) === false) return;
    return this.freeSeats.find(({ bindsPad }) => bindsPad);
  }

  startTick(): void {
    if (this.#returned.size) this.#returned.clear();
  }

  /**
   * Follows a change in its tick.
   *
   * @param isRunning - False in a pause, when pads come and go, but nobody joins.
   * @returns Whether the change is used up, and must reach no player.
   */
  apply({ event: { control, value }, pad, isPress }: Change, isRunning: boolean): boolean {
    if (pad !== undefined && control === PAD_CONNECTED) {
      this.#setModel(pad, value);
      return true;
    }
    // A test may press a pad's button without plugging the pad in first.
    if (pad !== undefined && value && !this.#pads.has(pad)) this.#setModel(pad, 1);
    // The press itself is not among the positions that its new owner finds held.
    if (isPress) this.#positions.get(pad)?.delete(control);
    let hasJoined = false;
    if (isPress && pad === undefined) hasJoined = this.#pressKey(control, isRunning);
    else if (isPress) this.#pressPad(pad!, control, isRunning);
    if (!isRelative(control)) this.#notePosition(pad, control, value);
    return hasJoined;
  }

  /** Seats a player. `press` is the button with which they join, if any. */
  join(seat: Seat<B>, press?: { pad?: number; control: string }): SeatedPlayer<B> {
    const player: SeatedPlayer<B> = new SeatedPlayer(this.#node, seat, () => this.#leave(player));
    this.players = [...this.players, player].sort((a, b) => a.seat - b.seat);
    player.hasPlayed = !!press;
    if (press) player.ignoreUntilReleased(press.control);
    for (const [control, value] of this.#positions.get(undefined) ?? []) {
      const isTheirs = readersOf(this.players, control).includes(player);
      if (isTheirs) player.send({ control, value, alreadyDown: true });
    }
    if (press?.pad !== undefined) this.#givePad(player, press.pad);
    this.#rules.onChange(player);
    return player;
  }

  /** Ends every player, and reports no change. */
  clear(): void {
    const { players } = this;
    this.players = [];
    for (const player of players) player.end();
  }

  #leave(player: SeatedPlayer<B>): void {
    if (!this.players.includes(player)) return;
    this.players = this.players.filter((each) => each !== player);
    if (player.pad !== undefined) this.#putDownAt.set(player.pad, this.#node.root.counter.time);
    player.end();
    this.#rules.onChange();
  }

  /** Notes where a control is, so that its next owner finds it held. */
  #notePosition(pad: number | undefined, control: string, value: number): void {
    let positions = this.#positions.get(pad);
    if (!positions) this.#positions.set(pad, (positions = new Map()));
    if (value) positions.set(control, value);
    else positions.delete(control);
  }

  #ownerOf(pad: number): SeatedPlayer<B> | undefined {
    return this.players.find((player) => player.pad === pad);
  }

  #canJoin(): boolean {
    return !this.players.some(({ place }) => place.isChoosing) && this.#rules.canJoin();
  }

  #wasJustPutDown(pad: number): boolean {
    const { counter, rate } = this.#node.root;
    return rate > 0 && counter.time < (this.#putDownAt.get(pad) ?? -Infinity) + PUT_DOWN_MS;
  }

  #seatJoinedByKey(key: string): Seat<B> | undefined {
    const { joinControls } = this.#rules;
    if (usersOf(this.players, key).length || joinControls?.includes(key) === false) return;
    const free = this.freeSeats;
    if (!joinControls) return free.find((seat) => seat.owns(key) && seat.bindsAsButton(key));
    return free.find((seat) => seat.owns(key)) ?? free.find((seat) => seat.hasKeys);
  }

  /** @returns Whether the press has joined a player. */
  #pressKey(control: string, isRunning: boolean): boolean {
    const seat = this.#seatJoinedByKey(control);
    if (seat && isRunning && this.#canJoin()) {
      this.join(seat, { control });
      return true;
    }
    const [user] = usersOf(this.players, control);
    if (user) user.hasPlayed = true;
    if (user && !user.connected) {
      user.connected = true;
      this.#rules.onChange();
    }
    return false;
  }

  #pressPad(pad: number, control: string, isRunning: boolean): void {
    const isButton = !isPadAxis(control);
    const owner = this.#ownerOf(pad);
    if (owner) {
      // The press that wakes a pad up is not meant for the game.
      if (isButton && this.#returned.has(pad)) owner.ignoreUntilReleased(control);
      return;
    }

    const padless = this.#wasJustPutDown(pad)
      ? []
      : this.players.filter((each) => each.pad === undefined && each.place.bindsPad);
    let taker =
      padless.find(({ connected }) => isButton && !connected) ??
      padless.find(({ hasPlayed }) => !hasPlayed);
    if (!taker && isButton) {
      const seat = this.seatJoinedByPad(control);
      if (seat && this.#canJoin()) {
        if (isRunning) this.join(seat, { pad, control });
        return;
      }
      taker = padless[0];
    }
    if (!taker) return;
    if (isButton) taker.ignoreUntilReleased(control);
    this.#givePad(taker, pad);
    this.#rules.onChange();
  }

  /** Plugs a pad in, or with a model of 0 unplugs it. Another model at an index is another pad. */
  #setModel(index: number, model: number): void {
    const before = this.#pads.get(index);
    if (before?.model === model) return;
    this.#pads.delete(index);
    this.#positions.delete(index);
    const owner = this.#ownerOf(index);
    if (owner && before) {
      owner.losePad(before);
      this.#rules.onChange();
    }
    if (!model) return;

    this.#pads.set(index, { index, model });
    // A browser tells pads of one model apart only by their index.
    const waiting = this.players.filter(({ lostPad }) => lostPad?.model === model);
    const player =
      waiting.find(({ lostPad }) => lostPad!.index === index) ??
      waiting.find(({ connected }) => !connected) ??
      waiting[0];
    if (!player) return;
    this.#returned.add(index);
    this.#givePad(player, index);
    this.#rules.onChange();
  }

  #givePad(player: SeatedPlayer<B>, pad: number): void {
    player.pad = pad;
    player.lostPad = undefined;
    player.connected = player.hasPlayed = true;
    for (const [control, value] of this.#positions.get(pad) ?? []) {
      player.send({ control, value, alreadyDown: true });
    }
  }
}
