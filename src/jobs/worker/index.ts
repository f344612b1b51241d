export { serveJobs } from './serve-jobs';
