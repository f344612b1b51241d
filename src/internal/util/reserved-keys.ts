/** Tells whether a keydown belongs to a tool, such as the overlay, and not to the game. */
type Reservation = (event: KeyboardEvent) => boolean;

// A tool and `keyboard()` both capture on the window, where the first to listen hears a key first.
// So a tool cannot rely on stopping the event, and says here which keys are its own.
const reservations = new Set<Reservation>();

/** Keeps the matching keys from `keyboard()`, until the returned function is called. */
export function reserveKeys(reservation: Reservation): () => void {
  reservations.add(reservation);
  return () => reservations.delete(reservation);
}

export function isReservedKey(event: KeyboardEvent): boolean {
  return [...reservations].some((reservation) => reservation(event));
}
