import { createPool, serveJobs } from 'tickstream/jobs';
import * as jobs from './jobs.fixture';

Object.assign(globalThis, { isPoolWorker: true });
if (process.argv.includes('make-pool')) createPool(jobs, { spawn: jobs.explode });
serveJobs(jobs);
