// Plays a random program on a loop or in a match, and logs all that its pipelines do.
import * as Rx from 'rxjs';
import { createBus, createCooldown, createLoop, hold } from 'tickstream';
import { createRandom } from 'tickstream/math';
import * as Rules from 'tickstream/rules';
import { createRunner, defineSimulation, field, inputLayout } from 'tickstream/sim';
import { manualClock } from 'tickstream/testing';
import { throwUnhandled } from '../../../src/internal/emitter/rethrow-unhandled';
import { RunnerSnapshot, type SimulationRunner } from '../../../src/sim/runner';
import {
  createMachine,
  makeHeld,
  makeShared,
  PARTS,
  type Scope,
  type Site,
  type Stream,
  subscribeBare,
  type World,
} from './parts';
import type { Node, Program } from './programs';

/** RxJS's own operators, with the two that it lacks written in its terms. */
export const STOCK = {
  ...Rx,
  scanInto: (owner, key, accumulate) =>
    Rx.map((value, index) => (owner()[key] = accumulate(owner()[key], value, index))),
  withCell: (_name, create, operator) => (source) => Rx.defer(() => operator(create())(source)),
} satisfies Pick<typeof Rules, 'scanInto' | 'withCell'> as typeof Rules;

const FUEL_PER_TICK = 12;
const createState = () => ({ sums: [0, 0], list: [] as number[] });

class Log {
  readonly lines: string[] = [];
  #tick = 0;
  #fuel = FUEL_PER_TICK;

  readonly log = (...what: unknown[]) => void this.lines.push(`${this.#tick}: ${what.join(' ')}`);
  readonly hasFuel = () => this.#fuel-- > 0;

  startTick(tick: number) {
    [this.#tick, this.#fuel] = [tick, FUEL_PER_TICK];
  }

  /** Runs something that is no part of the play, and forgets what it logged. */
  aside<T>(action: () => T): T {
    const { length } = this.lines;
    this.startTick(this.#tick);
    try {
      return action();
    } finally {
      this.lines.length = length;
    }
  }

  /** Runs a play to its end, or to the error that fails it. */
  of(play: () => void): string[] {
    try {
      play();
    } catch (error) {
      this.log('failed:', (error as Error).message);
    }
    return this.lines;
  }
}

function siteOf(node: Node, world: World, scope: Scope): Site {
  let draw = node.id;
  const child: Site['child'] = (index, pieces) =>
    build(node.children[index]!, world, { ...scope, ...pieces });
  const own: Omit<Site, keyof Scope | Exclude<keyof World, 'log'>> = {
    log: (...what) => world.log(`${node.part}#${node.id}`, ...what),
    pick: (...options) => {
      draw = (draw * 48_271 + 11) % 2_147_483_647;
      return options[(draw >> 8) % options.length]!;
    },
    child,
    open(index, value) {
      const ends = scope.ends && new Rx.Subscription();
      const stream = child(index, { value, ends });
      return ends ? stream.pipe(Rx.finalize(() => ends.unsubscribe())) : stream;
    },
  };
  return Object.assign({}, world, scope, own);
}

function build(node: Node, world: World, scope: Scope): Stream {
  return PARTS[node.children.length]![node.part]!(siteOf(node, world, scope));
}

function commonPieces({ roots, seed }: Program, world: World, ends?: Rx.Subscription): Scope {
  const { game } = world;
  const site = (scope: Scope) =>
    siteOf({ part: 'common', id: seed, children: roots }, world, scope);
  const first = site({
    bus: createBus(),
    machine: createMachine(seed % 2 ? game : game.timeline('world')),
    cooldown: createCooldown(game.timeline('world'), 70),
    held: hold(Rx.NEVER, 0),
    shared$: Rx.NEVER,
    bare: new Rx.Subscription(),
    value: -1,
    ends,
  });
  const { bus, machine, cooldown, bare } = first;
  const held = makeHeld(first, first.child(0));
  const shared$ = makeShared(first, first.child(1, { held }));
  return { bus, machine, cooldown, bare, held, shared$, value: 0, ends };
}

function rulesOf({ roots }: Program, world: World, scope: Scope): void {
  const site = siteOf({ part: 'rules', id: 0, children: roots }, world, scope);
  subscribeBare(site, site.child(3, { bare: subscribeBare(site, site.child(2)) }));
}

function seatRulesOf({ roots }: Program, world: World, scope: Scope, seat: number) {
  const { R, log } = world;
  return build(roots[4]!, world, { ...scope, value: seat }).pipe(
    R.tap((value) => log('seat', seat, value)),
    R.catchError(() => R.EMPTY),
    R.finalize(() => log('seat', seat, 'ended')),
  );
}

export function playOnLoop(program: Program, R: typeof Rules): string[] {
  const log = new Log();
  const loop = createLoop({ clock: manualClock(), hz: program.hz });
  const state = createState();
  let inputs: Program['inputs'][number] = [];
  const input$ = (seat: number) =>
    loop.ticks({ phase: 'input' }).pipe(Rx.map(() => inputs[seat] ?? 0));
  const world = { R, game: loop, input$, state: () => state, log: log.log, hasFuel: log.hasFuel };
  const seats: (Rx.Subscription | undefined)[] = [];
  let common: Scope;

  const seatPlayers = () =>
    inputs.forEach((input, seat) => {
      if (input === undefined) {
        seats[seat]?.unsubscribe();
        seats[seat] = undefined;
      } else if (!seats[seat]) {
        const ends = new Rx.Subscription();
        const main = seatRulesOf(program, world, { ...common, ends }, seat).subscribe();
        seats[seat] = new Rx.Subscription(() => main.unsubscribe());
        seats[seat].add(ends);
      }
    });
  return log.of(() => {
    throwUnhandled(() => {
      common = commonPieces(program, world, new Rx.Subscription());
      rulesOf(program, world, common);
    });
    for (const [index, next] of program.inputs.entries()) {
      log.startTick(index + 1);
      inputs = next;
      throwUnhandled(() => {
        seatPlayers();
        loop.advance();
      });
    }
  });
}

const layout = inputLayout({ key: field.int(0, 3) });

/** @param loadOdds - The chance of a load before each tick. */
export function playInMatch(program: Program, loadOdds: number) {
  const log = new Log();
  const random = createRandom(program.seed + 1);
  const worldOf = (
    game: World['game'] & {
      input$(seat: number): Rx.Observable<{ key: number }>;
      state: ReturnType<World['state']>;
    },
  ): World => ({
    R: Rules,
    game,
    input$: (seat) => game.input$(seat).pipe(Rx.map(({ key }) => key)),
    state: () => game.state,
    log: log.log,
    hasFuel: log.hasFuel,
  });
  const definition = defineSimulation({
    id: 'random',
    version: 1,
    hz: program.hz,
    seats: 2,
    input: layout,
    create: createState,
    shared: (game) => commonPieces(program, worldOf(game)),
    rules: (game) => rulesOf(program, worldOf(game), game.shared),
    seatRules: (game, seat) => seatRulesOf(program, worldOf(game), game.shared, seat),
  });
  const start = () => createRunner(definition) as unknown as SimulationRunner;
  let runner: SimulationRunner;

  const rewind = () => {
    const snapshot = runner.save();
    log.aside(() => log.of(() => runner.step([undefined, { key: 3 }])));
    runner.load(snapshot);
  };
  const moveToNewRunner = () => {
    const { meta, saved, rules } = runner.save();
    const copy = JSON.parse(JSON.stringify({ state: runner.store.toData(saved), rules }));
    runner.dispose();
    runner = log.aside(start);
    runner.load(new RunnerSnapshot(runner, meta, runner.store.fromData(copy.state), copy.rules));
  };

  /** The saved rules at every tenth tick, which a checksum covers, and so no load may change. */
  const saves: string[] = [];
  const lines = log.of(() => {
    runner = start();
    for (const [index, inputs] of program.inputs.entries()) {
      if (random.float() < loadOdds) (random.float() < 0.8 ? rewind : moveToNewRunner)();
      log.startTick(index + 1);
      runner.step(inputs.map((key) => (key === undefined ? undefined : { key })));
      if (index % 10 === 9) saves.push(JSON.stringify(runner.saveRules()));
    }
    runner.dispose();
  });
  return { lines, saves };
}
