export { runOnWorker, type RunOnWorkerOptions, type WorkerLink } from './page';
export type { CanvasSize, MessageScopeLike, Presence } from './protocol';
export { type ResizableEngineLike, resizeEngine, type ResizeEngineOptions } from './resize';
export { connectToPage, type PageLink } from './worker';
