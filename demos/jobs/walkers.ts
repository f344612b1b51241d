import type { RowId } from 'tickstream/columns';
import type { Cell } from 'tickstream/jobs';
import { BEACONS, cellAt, type Field, HEIGHT, WIDTH } from './field';
import type { Trip } from './jobs';

export interface Request extends Trip {
  id: RowId;
}

/** The serial half of the agents: where each is going, and the step that it takes. */
export class Walkers {
  arrivals = 0;
  readonly #field: Field;
  /** The cells still to pass, with the next one last. */
  readonly #routes = new Map<RowId, Cell[]>();
  /** Those who have no route, and have not asked for one. The longest waiting is first. */
  readonly #lost = new Set<RowId>();

  constructor(field: Field) {
    this.#field = field;
  }

  get withoutRoute(): number {
    return this.#field.agents.count - this.#routes.size;
  }

  resize(count: number): void {
    const { agents, random } = this.#field;
    while (agents.count < count) this.#drop(agents.add({ speed: 3 + 2 * random() }));
    while (agents.count > count) {
      const id = agents.idAt(agents.count - 1);
      agents.remove(id);
      this.#routes.delete(id);
      this.#lost.delete(id);
    }
  }

  /** Takes up to `most` of the lost off the list. */
  ask(most: number): Request[] {
    const { agents } = this.#field;
    const { x, z, beacon } = agents.columns;
    const requests: Request[] = [];
    for (const id of this.#lost) {
      if (requests.length === most) break;
      const row = agents.rowOf(id);
      requests.push({ id, start: cellAt(x[row]!, z[row]!), goal: BEACONS[beacon[row]!]! });
      this.#lost.delete(id);
    }
    return requests;
  }

  /** An empty route means that there is no way. That agent asks again, after the others. */
  answer({ id }: Request, route: Cell[]): void {
    const { agents } = this.#field;
    if (!agents.has(id)) return;
    if (!route.length) return void this.#lost.add(id);
    this.#lost.delete(id);
    this.#routes.set(id, route.reverse());
  }

  /** Moves an agent as it intends to, as far as the walls allow. */
  act(row: number, seconds: number): void {
    const { agents, isBlocked, random } = this.#field;
    const { x, z, toX, toZ, dx, dz, speed } = agents.columns;
    const id = agents.idAt(row);
    if (isBlocked(x[row]!, z[row]!)) return this.#drop(id);

    const stride = (speed[row]! * seconds) / Math.max(1, Math.hypot(dx[row]!, dz[row]!) / 1.5);
    const [east, north] = [x[row]! + dx[row]! * stride, z[row]! + dz[row]! * stride];
    if (!isBlocked(east, z[row]!)) x[row] = east;
    if (!isBlocked(x[row]!, north)) z[row] = north;

    const route = this.#routes.get(id);
    if (!route) return;
    const distance = Math.hypot(toX[row]! - x[row]!, toZ[row]! - z[row]!);
    if (distance > 3 || isBlocked(toX[row]!, toZ[row]!)) return this.#lose(id);
    if (distance > 0.4) return;
    const next = route.pop();
    if (!next) return this.#arrive(id);
    // Each aims at a point of its own in the cell, so that a crowd spreads out.
    toX[row] = next.x + 0.8 * (random() - 0.5);
    toZ[row] = next.y + 0.8 * (random() - 0.5);
  }

  #arrive(id: RowId): void {
    this.arrivals++;
    this.#drop(id);
  }

  #lose(id: RowId): void {
    const { agents } = this.#field;
    const { x, z, toX, toZ } = agents.columns;
    const row = agents.rowOf(id);
    toX[row] = x[row]!;
    toZ[row] = z[row]!;
    this.#routes.delete(id);
    this.#lost.add(id);
  }

  /** Starts an agent afresh, anywhere. If that is in a wall, its next turn drops it again. */
  #drop(id: RowId): void {
    const { agents, random } = this.#field;
    const beacon = Math.floor(random() * BEACONS.length);
    const place = { x: random() * (WIDTH - 1), z: random() * (HEIGHT - 1) };
    agents.teleport(id, { ...place, beacon, ...BEACONS[beacon]!.color });
    this.#lose(id);
  }
}
