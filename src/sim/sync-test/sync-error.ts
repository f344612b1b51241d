import { describeSide, type Difference } from '../runner';
import { type GlobalCall, PIPELINE } from './globals-sandbox';

/**
 * The kind of fault that a {@link SyncError} reports:
 *
 *     random     the game calls Math.random
 *     clock      the game depends on Date or performance.now
 *     outside    the game depends on state that no snapshot holds
 *     mutation   a snapshot was changed, or a state that was given for reading
 *     nan        the game made a NaN
 *     data       the state or an event is not plain data
 *     client     the game throws on a view, or in a client's prediction
 */
export type SyncFault = 'random' | 'clock' | 'outside' | 'mutation' | 'nan' | 'data' | 'client';

/** The error that `syncTest` throws for a game that would not stay in sync. */
export class SyncError extends Error {
  override readonly name = 'SyncError';

  constructor(
    readonly fault: SyncFault,
    /** The first tick that was found wrong; 0 for `create`. */
    readonly tick: number,
    /**
     * The faulty field, such as `state.players[2].x`, `events[0].key` or `entities[1].pose`, or
     * `random` for the generator. A cell is named by operator and system: `scan in "score" of
     * rules`. The path is `undefined` if no single field is to blame.
     */
    readonly path: string | undefined,
    problem: string,
    options?: ErrorOptions,
  ) {
    super(`syncTest: at tick ${tick}, ${problem}`, options);
  }
}

/** A risk that did not break this test, but may cause trouble in another engine or online. */
export interface SyncWarning {
  /**
   * The function that was called, such as `Math.sin`; `entity ids` for spawns that would swap
   * places; `commands` or `profiles` for those that were never tried; `replicate` for rules that
   * matched no item; or `stray items` for items that are sent past those rules.
   */
  readonly name: string;
  /** The tick in which the risk was first seen; 0 for `create`. */
  readonly tick: number;
  readonly message: string;
}

/** The game's function that is suspected of changing data that should have stayed as it was. */
export type Mutator = keyof typeof MUTATION_ADVICE;

const MUTATION_ADVICE = {
  step: 'Keep no reference to a state, and put no object in it that outlives the tick',
  save: 'Have save return a copy that shares nothing with the state',
  load: 'Have load copy what it takes from the saved data',
  entities: 'Have entities return new objects, which share nothing that will change',
  emit: 'Emit new objects, which share nothing that will change',
};

/** How a game's state is saved, which decides what a snapshot can miss. */
export interface GameStorage {
  readonly kind: keyof typeof STORAGE_ADVICE;
  readonly hasPipelines: boolean;
}

const STORAGE_ADVICE = {
  plain: '',
  tables: ", and read no row at or past a table's count",
  hooks: ', and have save and load cover all of it',
};

const RUNS_DIFFER = 'two runs with the same inputs differ';

const IMPURE_ADVICE = {
  random: 'Use context.random in step, and createRandom(seed) in create',
  clock: 'Count time in ticks, with context.tick',
};

const IMPURE_PIPELINE_ADVICE = {
  random: 'Use game.random, in a callback such as map or tap',
  clock: "Use game.time, and give each timer and time operator the game's scheduler",
};

const IMPORT_ADVICE =
  "The likely cause is an import from 'rxjs': take operators such as scan, take and pairwise from " +
  "'tickstream/rules', and use createBus or hold in place of a Subject. ";

/** How two runs of a tick disagreed: by a difference, or because the second threw. */
export type Conflict = Difference | { readonly path: string | undefined; readonly error: unknown };

export function impureFault(tick: number, conflict: Conflict, call: GlobalCall): SyncError {
  const { name, site } = call;
  const fault = name === 'Math.random' ? 'random' : 'clock';
  const problem = `${describeConflict(conflict)}, because the game calls ${name}. ${adviceFor(call)[fault]}`;
  return new SyncError(fault, tick, conflict.path, problem, { cause: site });
}

export function unusedRandomFault(call: GlobalCall): SyncError {
  const { name, hook, tick, site } = call;
  const problem = `${hook} calls ${name}, though no field was seen to depend on it. ${adviceFor(call).random}`;
  return new SyncError('random', tick, undefined, problem, { cause: site });
}

export function outsideFault(
  tick: number,
  conflict: Conflict | undefined,
  storage: GameStorage,
): SyncError {
  const problem = `${conflict ? describeConflict(conflict) : RUNS_DIFFER}, ${describeOutsideState(storage)}`;
  const options = conflict && 'error' in conflict ? { cause: conflict.error } : undefined;
  return new SyncError('outside', tick, conflict?.path, problem, options);
}

/** @param later - The tick in which `difference` was taken, at or after the first wrong one. */
export function leftoverFault(
  tick: number,
  later: number,
  difference: Difference | undefined,
  storage: GameStorage,
): SyncError {
  const detail = difference ? ` (at tick ${later}, ${describeConflict(difference)})` : '';
  const problem = `a play at rest differs once other inputs have been undone${detail}, ${describeOutsideState(storage)}`;
  return new SyncError('outside', tick, difference?.path, problem);
}

export function identityFault(tick: number, difference: Difference | undefined): SyncError {
  const problem =
    `${difference ? describeConflict(difference) : RUNS_DIFFER}, when step gets the same objects as in the tick before. ` +
    'Keep no reference to a part of the state, not even as the key of a cache';
  return new SyncError('outside', tick, difference?.path, problem);
}

export function mutationFault(tick: number, change: Difference, by: Mutator): SyncError {
  const problem = `${change.path} was kept, and later changed ${describeChange(change)}. ${MUTATION_ADVICE[by]}`;
  return new SyncError('mutation', tick, change.path, problem);
}

export function readerFault(tick: number, change: Difference, hook: string): SyncError {
  const problem =
    `${hook} changed ${change.path} ${describeChange(change)}. ` +
    'It may only read the state: copy what it sorts or edits';
  return new SyncError('mutation', tick, change.path, problem);
}

/** What a server or its client was doing when the game threw. */
export type ClientStage =
  | { readonly stage: 'create' | 'replicate' }
  | { readonly stage: 'send'; readonly seat: number }
  | { readonly stage: 'spectate'; readonly followed: number | undefined }
  | { readonly stage: 'predict'; readonly seat: number; readonly hasView: boolean };

/**
 * @param culprit - The game's function that threw.
 * @param needsAuthority - Whether the same prediction passes with `isAuthority` true.
 */
export function clientFault(
  tick: number,
  stage: ClientStage,
  culprit: string,
  error: unknown,
  needsAuthority = false,
): SyncError {
  const [where, advice] = describeStage(stage);
  const wayOut = needsAuthority
    ? 'It passes if isAuthority is true, so it counts on something that only the authority does'
    : advice;
  const problem =
    `${culprit} failed ${where} (${String(error)}). ${wayOut}. ` +
    'If the game never runs on a server, give syncTest online: false';
  return new SyncError('client', tick, undefined, problem, { cause: error });
}

function describeStage(at: ClientStage): [where: string, advice: string] {
  const viewAdvice = 'A view must be plain data or tables, and hold all that entities reads';
  switch (at.stage) {
    case 'create':
      return ['on a client', 'Have settingsView return all that create needs'];
    case 'replicate':
      return ['on the server', 'Each of its keys must name a list or a table of the state'];
    case 'send':
      return [`on the view of seat ${at.seat}`, viewAdvice];
    case 'spectate':
      return [
        `on the view of a spectator who follows ${at.followed === undefined ? 'nobody' : `seat ${at.followed}`}`,
        viewAdvice,
      ];
    case 'predict':
      return at.hasView
        ? [
            `on the view of seat ${at.seat}`,
            'A client predicts from its view, so allow for what the view leaves out, or run that part only if isAuthority',
          ]
        : [`in the prediction of seat ${at.seat}`, 'A client has only what the server sends'];
  }
}

function adviceFor({ hook }: GlobalCall): typeof IMPURE_ADVICE {
  return hook === PIPELINE ? IMPURE_PIPELINE_ADVICE : IMPURE_ADVICE;
}

function describeConflict(conflict: Conflict): string {
  if ('error' in conflict) return `one run passed and another threw (${String(conflict.error)})`;
  const { path, left, right } = conflict;
  const name = path === 'random' ? 'the place of context.random' : path;
  return `${name} is ${describeSide(left)} in one run and ${describeSide(right)} in another`;
}

function describeOutsideState({ kind, hasPipelines }: GameStorage): string {
  return (
    'so the game depends on something that no snapshot holds. ' +
    (hasPipelines ? IMPORT_ADVICE : '') +
    `Move what changes in closures and module variables into the state${STORAGE_ADVICE[kind]}`
  );
}

function describeChange({ left, right }: Difference): string {
  return `from ${describeSide(left)} to ${describeSide(right)}`;
}
