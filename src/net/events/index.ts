export { type Bookmark, readBookmark } from './bookmark';
export {
  EventArchive,
  type EventRecord,
  type FormerSeat,
  joinBytes,
  MAX_ARCHIVE_BYTES,
  readRecord,
} from './event-archive';
export { EventReconciler, LATE_EVENT_SECONDS } from './event-reconciler';
export { EventReporter } from './event-reporter';
