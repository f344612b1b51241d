// Plays the game as a server and its clients would. A prediction may differ from the server's tick
// in any way, since the next snapshot corrects it. So nothing is compared here, and the only fault
// is an error, which would end the client's match.
import { hasStep, type ValidatedSimulation } from '../definition';
import type { SeatInput, TickInput } from '../input';
import { revealFields, RunnerSnapshot, settingsForClients, SimulationRunner } from '../runner';
import { CALL, followedAt, type Script } from './checked-runner';
import { predictionTicks } from './id-checks';
import { clientFault, type ClientStage } from './sync-error';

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

/** Throws a `SyncError` if the game would fail on a client of `predict`, or on a spectator. */
export function playAsClients(game: ValidatedSimulation, script: Script): void {
  // Such a game runs under `simulate` and `rollback` only.
  if (game.save && !game.sync) return;
  const pass = new ClientPass(game, script);
  try {
    pass.play();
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
  /** The latest error that came out of one of the game's functions, and that function. */
  #thrown: { readonly error: unknown; readonly hook: string } | undefined;

  constructor(game: ValidatedSimulation, script: Script) {
    this.#game = this.#withNamedErrors(game);
    this.#script = script;
    const { seed, settings } = script;
    this.#client = this.#server = new SimulationRunner(CALL, this.#game, seed, true, settings);
    this.#server.keepsPastHitboxes = true;
  }

  play(): void {
    const [game, server] = [this.#game, this.#server];
    const { inputs } = this.#script;
    if (game.sync || (server.settings !== undefined && (game.view || game.settingsView))) {
      this.#client = this.#attempt(
        { stage: 'create' },
        'create',
        () => new SimulationRunner(CALL, game, 0, false, settingsForClients(server)),
      );
    }

    const longTicks = Math.max(predictionTicks(game), MIN_PREDICTED_TICKS);
    const viewsPerTick = game.view ? MAX_VIEWS_PER_TICK : 1;
    for (const input of inputs) {
      server.advance(input);
      const { tick } = server;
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
      game.entities?.(view);
      store.toSent(view);
    });
  }

  #send(seat: number, input: TickInput): Sent {
    const [server, client] = [this.#server, this.#client];
    const { game, state } = server;
    const { tick, random, seated } = server.meta;
    return this.#attempt({ stage: 'send', seat }, 'sending', () => {
      const view = game.view ? game.view(state, seat) : state;
      const saved = client.store.fromSent(server.store.toSent(view));
      const rules = server.saveRulesFor(seat);
      const owners = game.view && new Set(game.entities?.(view).map(({ owner }) => owner));
      return {
        seat,
        snapshot: new RunnerSnapshot(client, { tick, random, seated }, saved, rules),
        guesses: input.map((each, other) => each && guess(game, each, owners?.has(other) ?? true)),
      };
    });
  }

  #check(sent: Sent, ticks: number): void {
    try {
      this.#predict(sent, ticks, false);
    } catch (error) {
      const culprit = this.#culprit(error, this.#game.view ? 'seatRules' : 'a pipeline');
      const needsAuthority = this.#passesAsAuthority(sent, ticks);
      // With the whole state, only the guessed inputs are left, which may not occur in real play.
      if (!needsAuthority && !this.#game.view && !this.#game.sync) return;
      const stage = { stage: 'predict', seat: sent.seat, hasView: !!this.#game.view } as const;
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

/** Another player's input as a client has it: neutral, but for what `revealInput` gives. */
function guess(game: ValidatedSimulation, input: SeatInput, isVisible: boolean): SeatInput {
  const { input: layout } = game;
  const { isAway } = input;
  if (!game.revealInput || !isVisible) return { bytes: layout.packedNeutral, isAway };
  return { bytes: layout.guess(revealFields(CALL, game, input.bytes)), isAway };
}
