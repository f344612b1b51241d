// Plays the game as a server and its clients would. A prediction may differ from the server's tick
// in any way, since the next snapshot corrects it. So nothing is compared here, and the only fault
// is an error, which would end the client's match.
import { describe } from '../../internal/validate';
import { hasStep, hasView, type ValidatedSimulation } from '../definition';
import { indexById, isPredictedBy } from '../entities';
import type { SeatInput, TickInput } from '../input';
import { loadPartialState, partialState, Replicator } from '../replication';
import {
  findDifference,
  revealFields,
  RunnerSnapshot,
  settingsForClients,
  SimulationRunner,
} from '../runner';
import { CALL, followedAt, type Script } from './checked-runner';
import { predictionTicks } from './id-checks';
import { findStrayItems } from './stray-items';
import { clientFault, type ClientStage, type SyncWarning } from './sync-error';
import { UnmatchedRules } from './unmatched-rules';

/** How many seats' views are tried in one tick. In a larger game the seats take turns. */
const MAX_VIEWS_PER_TICK = 4;
/** The second tick of a prediction refuses a state that the first has spoiled, as with a NaN. */
const MIN_PREDICTED_TICKS = 2;

// prettier-ignore
const HOOKS = [
  'create', 'step', 'shared', 'rules', 'seatRules', 'save', 'load', 'dispose', 'view',
  'spectatorView', 'settingsView', 'revealInput', 'entities',
] as const;

/** What one client has of one tick. */
interface Sent {
  readonly seat: number;
  readonly snapshot: RunnerSnapshot;
  /** Each seat's input as the client guesses it. */
  readonly guesses: TickInput;
}

/**
 * Throws a `SyncError` if the game would fail on a client of `predict`, or on a spectator. Warns of
 * the rules in `replicate` that matched no item, and of items that get past those rules.
 */
export function playAsClients(game: ValidatedSimulation, script: Script): SyncWarning[] {
  // Such a game runs under `simulate` and `rollback` only.
  if (game.save && !game.sync) return [];
  const pass = new ClientPass(game, script);
  try {
    pass.play();
    return pass.warnings;
  } finally {
    pass.dispose();
  }
}

class ClientPass {
  readonly #game: ValidatedSimulation;
  readonly #script: Script;
  readonly #server: SimulationRunner;
  /** The server's own runner, unless a client's differs: a heap may not fit the tables twice. */
  #client: SimulationRunner;
  #replicator: Replicator | undefined;
  readonly #unmatchedRules: UnmatchedRules;
  #strayWarning: SyncWarning | undefined;
  /** The latest error that came out of one of the game's functions, and that function. */
  #thrown: { readonly error: unknown; readonly hook: string } | undefined;

  constructor(game: ValidatedSimulation, script: Script) {
    this.#game = this.#withNamedErrors(game);
    this.#script = script;
    this.#unmatchedRules = new UnmatchedRules(game.replicate);
    const { seed, settings } = script;
    this.#client = this.#server = new SimulationRunner(CALL, this.#game, seed, true, settings);
    this.#server.keepsPastHitboxes = true;
  }

  get warnings(): SyncWarning[] {
    return [
      ...this.#unmatchedRules.toWarnings(),
      ...(this.#strayWarning ? [this.#strayWarning] : []),
    ];
  }

  play(): void {
    const [game, server] = [this.#game, this.#server];
    const { inputs } = this.#script;
    if (game.sync || (server.settings !== undefined && (hasView(game) || game.settingsView))) {
      this.#client = this.#attempt(
        { stage: 'create' },
        'create',
        () => new SimulationRunner(CALL, game, 0, false, settingsForClients(server)),
      );
    }

    const longTicks = Math.max(predictionTicks(game), MIN_PREDICTED_TICKS);
    const viewsPerTick = hasView(game) ? MAX_VIEWS_PER_TICK : 1;
    if (game.replicate) this.#unmatchedRules.note(server.state);
    for (const input of inputs) {
      server.advance(input);
      const { tick } = server;
      if (game.replicate) {
        this.#unmatchedRules.note(server.state);
        this.#attempt({ stage: 'replicate' }, 'replicate', () =>
          (this.#replicator ??= new Replicator(server)).startTick(),
        );
      }
      if (game.spectatorView) this.#spectate(followedAt(tick, game.seats));

      const round = Math.floor(tick / longTicks);
      const seated = input.flatMap((each, seat) => (each ? [seat] : []));
      const sent = Array.from({ length: Math.min(viewsPerTick, seated.length) }, (_, turn) =>
        this.#send(seated[(round * viewsPerTick + turn) % seated.length]!, input),
      );
      const own = this.#client === server && sent.length ? server.save() : undefined;
      try {
        for (const each of sent)
          this.#check(each, tick % longTicks ? MIN_PREDICTED_TICKS : longTicks);
      } finally {
        server.isAuthority = true;
        if (own) server.load(own);
      }
    }
  }

  dispose(): void {
    if (this.#client !== this.#server) this.#client.dispose();
    this.#server.dispose();
  }

  #spectate(followed: number | undefined): void {
    const { game, state, store } = this.#server;
    this.#attempt({ stage: 'spectate', followed }, 'sending', () => {
      const view = game.spectatorView!(state, followed);
      this.#inspect(view);
      const replicator = this.#replicator;
      const items = replicator?.select(view, { seat: followed, isPlayer: false }).items;
      game.entities?.(items ? partialState(replicator!.rules, view, items) : view);
      if (!items) store.toSent(view);
    });
  }

  #send(seat: number, input: TickInput): Sent {
    const [server, client] = [this.#server, this.#client];
    const { game, state } = server;
    const { tick, random, seated } = server.meta;
    return this.#attempt({ stage: 'send', seat }, 'sending', () => {
      const whole = game.view ? game.view(state, seat) : state;
      this.#inspect(whole);
      const { view, saved } = this.#cut(whole, seat);
      const rules = server.saveRulesFor(seat);
      const owners = hasView(game)
        ? new Set(game.entities?.(view).map(({ owner }) => owner))
        : undefined;
      return {
        seat,
        snapshot: new RunnerSnapshot(client, { tick, random, seated }, saved, rules),
        guesses: input.map((each, other) => each && guess(game, each, owners?.has(other) ?? true)),
      };
    });
  }

  /** Looks for what `replicate` would miss in a view of the present tick. */
  #inspect(view: unknown): void {
    if (!this.#replicator) return;
    const { state, tick } = this.#server;
    this.#unmatchedRules.note(view, state);
    this.#strayWarning ??= findStrayItems(this.#replicator.rules, state, view, tick);
  }

  /** Applies the game's `replicate` to a seat's view, and saves the result as that client would. */
  #cut(whole: unknown, seat: number): { readonly view: unknown; readonly saved: unknown } {
    const { store } = this.#client;
    if (!this.#replicator)
      return { view: whole, saved: store.fromSent(this.#server.store.toSent(whole)) };
    const { rules } = this.#replicator;
    const { rest, items } = this.#replicator.select(whole, { seat, isPlayer: true });
    const view = partialState(rules, whole, items);
    requireExactPoses(this.#game, seat, whole, view);
    return { view, saved: loadPartialState(store, rules, rest, items) };
  }

  #check(sent: Sent, ticks: number): void {
    try {
      this.#predict(sent, ticks, false);
    } catch (error) {
      const culprit = this.#culprit(error, hasView(this.#game) ? 'seatRules' : 'a pipeline');
      const needsAuthority = this.#passesAsAuthority(sent, ticks);
      // With the whole state, only the guessed inputs are left, which may not occur in real play.
      if (!needsAuthority && !hasView(this.#game) && !this.#game.sync) return;
      const stage = { stage: 'predict', seat: sent.seat, hasView: hasView(this.#game) } as const;
      throw clientFault(sent.snapshot.tick, stage, culprit, error, needsAuthority);
    }
  }

  #passesAsAuthority(sent: Sent, ticks: number): boolean {
    try {
      this.#predict(sent, ticks, true);
      return true;
    } catch {
      return false;
    }
  }

  #predict({ seat, snapshot, guesses }: Sent, ticks: number, isAuthority: boolean): void {
    const client = this.#client;
    client.isAuthority = isAuthority;
    client.load(snapshot);
    for (const input of this.#script.inputs.slice(snapshot.tick, snapshot.tick + ticks)) {
      if (!input[seat]) return;
      const { bytes, commands } = input[seat];
      client.advance(guesses.map((each, other) => (other === seat ? { bytes, commands } : each)));
    }
  }

  #attempt<T>(stage: ClientStage, fallback: string, work: () => T): T {
    try {
      return work();
    } catch (error) {
      throw clientFault(this.#server.tick, stage, this.#culprit(error, fallback), error);
    }
  }

  #culprit(error: unknown, fallback: string): string {
    return this.#thrown && this.#thrown.error === error ? this.#thrown.hook : fallback;
  }

  #withNamedErrors(game: ValidatedSimulation): ValidatedSimulation {
    const name =
      <Args extends unknown[], T>(hook: string, call: (...args: Args) => T) =>
      (...args: Args): T => {
        try {
          return call(...args);
        } catch (error) {
          this.#thrown = { error, hook };
          throw error;
        }
      };
    const named = Object.create(game) as ValidatedSimulation;
    for (const hook of HOOKS) {
      const call = game[hook] as ((...args: unknown[]) => unknown) | undefined;
      if (!call || (hook === 'step' && !hasStep(game))) continue;
      Object.defineProperty(named, hook, { value: name(hook, call.bind(game)), writable: true });
    }
    const { sync } = game;
    const value = sync && {
      write: name('sync.write', sync.write.bind(sync)),
      read: name('sync.read', sync.read.bind(sync)),
    };
    return Object.defineProperty(named, 'sync', { value });
  }
}

/** Throws if `replicate` rounds the pose of an entity that the seat predicts. */
function requireExactPoses(
  game: ValidatedSimulation,
  seat: number,
  whole: unknown,
  view: unknown,
): void {
  const predicted = game.entities?.(view).filter((entity) => isPredictedBy(seat, entity));
  if (!predicted?.length) return;
  const exact = indexById(game.entities!(whole));
  for (const { id, pose } of predicted) {
    if (!findDifference(exact.get(id)?.pose ?? pose, pose)) continue;
    throw new Error(
      `replicate changes the pose of the entity ${describe(id)}, which this seat predicts, so every snapshot would correct it. ` +
        "Name its collection's owner, or give the entity the id of its item, or round none of its pose",
    );
  }
}

/** Another player's input as a client has it: neutral, but for what `revealInput` gives. */
function guess(game: ValidatedSimulation, input: SeatInput, isVisible: boolean): SeatInput {
  const { input: layout } = game;
  const { isAway } = input;
  if (!game.revealInput || !isVisible) return { bytes: layout.packedNeutral, isAway };
  return { bytes: layout.guess(revealFields(CALL, game, input.bytes)), isAway };
}
