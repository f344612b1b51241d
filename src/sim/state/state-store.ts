/** Looks after a running game's state: one kind for plain data and tables, one for hooks. */
export interface StateStore<State, Saved = unknown> {
  readonly state: State;
  /** Makes the next state with `step`. No state that was saved is changed. */
  advance(step: (state: State) => State): void;
  /** Has the present state drawn without blending, where that is part of it. */
  holdStill(): void;

  /** @param reuse - One that is no longer needed, whose memory is taken over. */
  save(reuse?: Saved): Saved;
  load(saved: Saved): void;
  /** The state as it was saved, for reading. */
  read(saved: Saved): State;
  /** Of what was saved, or else of the present state. */
  checksum(saved?: Saved): number;

  /** As plain data, to be sent or compared. */
  toData(saved: Saved): unknown;
  /** Throws if the data cannot be a state of this game. */
  fromData(data: unknown): Saved;
  dispose(): void;
}
