// A worker's side of a pool. Start at serve-jobs.ts, which answers the messages of ../protocol.

export { serveJobs } from './serve-jobs';
