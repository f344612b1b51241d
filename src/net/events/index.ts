// Makes each player's events add up to the match's true history. `EventReconciler` reports an event
// once, however often its tick is run. Among peers, `EventReporter` also checks a guest's events
// against the host's `EventArchive`, and a `Bookmark` carries the guest's place over a reload.
export { type Bookmark, readBookmark } from './bookmark';
export { ConfirmedEvents } from './confirmed-events';
export { EventArchive, type FormerSeat, MAX_ARCHIVE_BYTES, type Recipient } from './event-archive';
export { EventReconciler, LATE_EVENT_SECONDS } from './event-reconciler';
export { type EventRecord, readRecord } from './event-record';
export { EventReporter } from './event-reporter';
