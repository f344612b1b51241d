// Runs a game on a worker with an OffscreenCanvas. page.ts is the page's side, worker.ts is the
// worker's, and each holds a `Link` on one end of a message port.
//
//     page                                    worker
//       |-- ping ------------------------------->|   on the worker itself
//       |<------------------------------ ready --|
//       |-- start (canvas, port, size, clock) -->|
//       |                                        |
//       |-- input, size, presence, message ----->|   on the port
//       |<-------- claims, error, end, message --|
//
// A message to a thread that is not listening yet is lost, and either side may start later. So the
// worker sends 'ready' both when it connects and in answer to 'ping'. The port queues whatever is
// posted to it meanwhile.
export { runOnWorker, type RunOnWorkerOptions, type WorkerLink } from './page';
export type { CanvasSize, MessageScopeLike, Presence } from './protocol';
export { type ResizableEngineLike, resizeEngine, type ResizeEngineOptions } from './resize';
export { connectToPage, type PageLink } from './worker';
