import { BehaviorSubject, type Observable, Subscription } from 'rxjs';
import {
  type CloseReason,
  COMPLETED,
  Emitter,
  Lifetime,
  ReentrancyQueue,
  reportUnhandledError,
  ValueEmitter,
} from '../../internal/emitter';
import {
  describe,
  fail,
  requireFinite,
  requireFunction,
  requireKnownOptions,
  requireObject,
  requireObservable,
  requireOneOf,
  requireString,
} from '../../internal/validate';
import {
  isHalted,
  requireTimeSource,
  runnerOf,
  type TimelineNode,
  type TimeSource,
} from '../../loop/core';
import { tickSlot } from '../../loop/schedule';
import { type Bindings, RestartWatch } from '../actions';
import { announcing, ClaimList, type ControlEvent, requireControls } from '../controls';
import {
  gamepads,
  isDevice,
  isPadControl,
  numberPadControl,
  pageDevices,
  parsePadControl,
} from '../devices';
import type { LocalPlayer } from './local-player';
import { Roster } from './roster';
import { Router } from './router';
import { Seat } from './seat';

const CALL = 'createLocalPlayers';

export interface LocalPlayersOptions {
  /**
   * The control events of all the players. Pads must come from `gamepads(time, { numbered: true })`.
   * By default it is those pads, the keyboard, and the pointer anywhere on the page.
   */
  input?: Observable<ControlEvent>;
  /**
   * The controls that join a player, such as `['Enter', 'PadStart']`. By default any button of a pad
   * does, and any other control that a free seat binds to a `button`.
   */
  join?: readonly string[];
  /** Asked in the tick of a press that would join a player. By default anybody may join. */
  canJoin?: () => boolean;
  /** For each seat, a text from `actions.save()` to load over its bindings. `null` means none. */
  saved?: readonly (string | null | undefined)[];
}

/** The players at this screen. */
export interface LocalPlayers<B extends Bindings<B>> {
  /** The players who have joined, in the order of their seats. */
  readonly current: readonly LocalPlayer<B>[];
  /** Emits `current`: at once, and whenever somebody joins, leaves, or gains or loses a pad. */
  readonly current$: Observable<readonly LocalPlayer<B>[]>;
  /** Emits each player who is there already, and then each who joins, in the tick of their press. */
  readonly join$: Observable<LocalPlayer<B>>;
  /**
   * Seats a player without a press, by default in the first free seat. Until they press one of their
   * keys, the first free pad that is used becomes theirs.
   */
  join(seat?: number): LocalPlayer<B>;
  /** Ends every player, and unsubscribes from the input. The timeline's disposal does too. */
  dispose(): void;
}

/**
 * Shares one stream of input out among players, who join by pressing a button. That press does not
 * reach their actions. Joins, and pads that come and go, take effect in the slot 'players', before the
 * actions of their tick. Make the players on a timeline that the game does not pause.
 *
 *     Pad1A           --x---x----------x--
 *     Pad1Connected   v=========^--v======
 *     join$           --p-----------------
 *     p.connected       yyyyyyyynnnyyyyyyy
 *     p's jump        ------x----------x--
 *
 * @param seats - The bindings of each seat. A pad's controls mean the player's own pad. Any other
 * control belongs to the first seat that binds it, so seats with different keys share the keyboard.
 * @example
 * const players = createLocalPlayers(loop, [controls, controls]);
 * players.join$.subscribe(({ actions, left$ }) =>
 *   world.tick$.pipe(withActions(actions), takeUntil(left$)).subscribe(move),
 * );
 */
export function createLocalPlayers<B extends Bindings<B>>(
  time: TimeSource,
  seats: readonly B[],
  options: LocalPlayersOptions = {},
): LocalPlayers<B> {
  const node = requireTimeSource(CALL, time);
  if (!Array.isArray(seats) || !seats.length) {
    fail(CALL, 'seats', 'an array with the bindings of at least one seat', seats);
  }
  for (const [i, bindings] of seats.entries()) requireObject(CALL, `seats[${i}]`, bindings);
  requireKnownOptions(CALL, options, ['input', 'join', 'canJoin', 'saved']);
  const { input = pageDevices(gamepads(time, { numbered: true })) } = options;
  const { join, canJoin = () => true, saved = [] } = options;
  requireObservable(CALL, 'input', input);
  if (join !== undefined) requireJoinControls(join, isDevice(input));
  requireFunction(CALL, 'canJoin', canJoin);
  if (!Array.isArray(saved))
    fail(CALL, 'saved', 'an array with a text or null for each seat', saved);

  return new LivePlayers(time, node, [...seats], {
    input,
    join: join && [...join],
    canJoin,
    saved,
  });
}

function requireJoinControls(join: readonly string[], onlyDevices: boolean): void {
  if (onlyDevices || !Array.isArray(join)) requireControls(CALL, 'join', join);
  for (const [i, control] of join.entries()) {
    requireString(CALL, `join[${i}]`, control);
    const plain = parsePadControl(control)?.control;
    if (plain)
      fail(CALL, `join[${i}]`, `a name for every pad, such as ${describe(plain)}`, control);
  }
}

interface CheckedOptions extends Required<Omit<LocalPlayersOptions, 'join'>> {
  readonly join: readonly string[] | undefined;
}

/** Ties a roster and its router to a timeline and an input. */
class LivePlayers<B extends Bindings<B>> implements LocalPlayers<B> {
  readonly current$: Observable<readonly LocalPlayer<B>[]>;
  readonly join$: Observable<LocalPlayer<B>>;
  readonly #node: TimelineNode;
  readonly #seats: readonly Seat<B>[] = [];
  readonly #joinControls: readonly string[];
  readonly #roster: Roster<B>;
  readonly #router: Router<B>;
  readonly #lifetime = new Lifetime();
  readonly #subscriptions = new Subscription();
  /** The names that any seat keeps from the browser. */
  readonly #claimed$ = new BehaviorSubject<readonly string[]>([]);
  readonly #claims = new ClaimList();
  readonly #changes = new ValueEmitter<readonly LocalPlayer<B>[]>([], this.#lifetime);
  readonly #joins = new Emitter<LocalPlayer<B>>();
  /** Keeps the notifications in order when a subscriber seats a player, or makes one leave. */
  readonly #notifications = new ReentrancyQueue();
  /** The players that `join$` has emitted. */
  readonly #announced = new WeakSet<LocalPlayer<B>>();
  /** A press from before the loop's start or restart joins nobody, like one in a pause. */
  readonly #restarts: RestartWatch;
  /** Whether the input has sent a pad's number, or the lack of one has been reported. */
  #isNumberingKnown = false;
  /** A button without a pad's number that could have joined a player. */
  #unnumberedPress: string | undefined;

  constructor(
    time: TimeSource,
    node: TimelineNode,
    defaults: readonly B[],
    options: CheckedOptions,
  ) {
    const { input, join, canJoin, saved } = options;
    const context = {
      time,
      defaults,
      onlyDevices: isDevice(input),
      onClaims: () => this.#updateClaims(),
    };
    this.#node = node;
    this.#joinControls = join ?? [];
    this.#seats = defaults.map((_, index) => new Seat(context, index, saved[index]));
    this.#updateClaims();
    this.#roster = new Roster(node, this.#seats, {
      joinControls: join,
      canJoin,
      onChange: (joined) => this.#onChange(joined),
    });
    this.#router = new Router(runnerOf(node).readings, this.#roster);
    this.#restarts = new RestartWatch(runnerOf(node));

    this.current$ = this.#changes.asObservable();
    this.join$ = this.#lifetime.stream((subscriber) => {
      this.#joins.add(subscriber);
      for (const player of this.current.filter((each) => this.#announced.has(each))) {
        if (this.current.includes(player)) subscriber.next(player);
      }
    });
    this.#connect(input);
  }

  get current(): readonly LocalPlayer<B>[] {
    return this.#roster.players;
  }

  join(seat?: number): LocalPlayer<B> {
    if (this.#lifetime.closeReason) throw new Error('join: the players have been disposed');
    const free = this.#roster.freeSeats;
    if (seat !== undefined) requireOneOf('join', 'seat', seat, [...this.#seats.keys()]);
    const place = free.find(({ index }) => seat === undefined || index === seat);
    if (place) return this.#roster.join(place);
    const taken = seat === undefined ? 'every seat is' : `seat ${seat} is`;
    throw new Error(`join: ${taken} taken. Its player must leave first`);
  }

  dispose(): void {
    this.#end(COMPLETED);
  }

  #connect(input: Observable<ControlEvent>): void {
    const node = this.#node;
    const subscriptions = this.#subscriptions;
    subscriptions.add(node.disposal.at('release').subscribe(() => this.dispose()));
    if (subscriptions.closed) return;

    const error = (cause: unknown): void => this.#end({ error: cause });
    // The root's ticks go on while a child is paused, so a pad comes back on the same tick at any rate.
    const slot = tickSlot(CALL, { name: 'players', phase: 'input', order: -1 });
    subscriptions.add(
      node.root.ticks(slot).subscribe({ next: ({ timestamp }) => this.#tick(timestamp), error }),
    );
    const frames = runnerOf(node).real.ticks(
      tickSlot(CALL, { name: 'players paused', phase: 'input', order: -1 }),
    );
    const onFrame = (): void => {
      this.#restarts.muteIfRestarted(this.#router);
      // No tick comes to a loop that stands still, and the game may be waiting for a pad.
      if (node.root.rate === 0 && !node.group.suspended) this.#router.drain();
    };
    subscriptions.add(frames.subscribe({ next: onFrame, error }));
    announcing(this.#claimed$, () =>
      subscriptions.add(input.subscribe({ next: (event) => this.#receive(event), error })),
    );
  }

  #updateClaims(): void {
    const names = [...this.#joinControls, ...this.#seats.flatMap(({ claims }) => claims)];
    this.#claims.set(names);
    this.#claimed$.next(names);
  }

  /** A bad event throws, which RxJS reports as uncaught, and only it is left out. */
  #receive(event: ControlEvent): void {
    requireObject(CALL, 'an input event', event);
    const { control, value } = event;
    requireString(CALL, "an input event's control", control);
    requireFinite(CALL, `the value of ${control}`, value);

    // Pads that act as one may be in the input too, for a menu that everybody shares.
    if (isPadControl(control)) {
      if (value && this.#roster.seatJoinedByPad(control)) this.#unnumberedPress = control;
      return;
    }
    this.#isNumberingKnown ||= !!parsePadControl(control);
    // The browser cannot wait for the tick that decides whose key this is.
    this.#claims.receive(event);
    this.#router.add(event, isHalted(this.#node.root));
  }

  #tick(timestamp: number): void {
    this.#restarts.muteIfRestarted(this.#router);
    this.#router.flush(timestamp, this.#node.ticked);

    const press = this.#unnumberedPress;
    if (!press || this.#isNumberingKnown) return;
    this.#isNumberingKnown = true;
    reportUnhandledError(
      new TypeError(
        `${CALL}: the input sent ${describe(press)}, which does not say whose pad it is. Use ` +
          `gamepads(time, { numbered: true }), or in a test ${describe(numberPadControl(0, press))}`,
      ),
    );
  }

  #onChange(joined: LocalPlayer<B> | undefined): void {
    this.#router.reroute();
    this.#notifications.run(() => {
      if (joined) {
        this.#announced.add(joined);
        this.#joins.emit(joined);
      }
      this.#changes.emit([...this.current]);
    });
  }

  #end(reason: CloseReason): void {
    this.#lifetime.end(reason, () => {
      this.#subscriptions.unsubscribe();
      this.#router.clear();
      if (reason !== COMPLETED)
        for (const player of this.#roster.players) player.fail(reason.error);
      this.#roster.clear();
    });
  }
}
