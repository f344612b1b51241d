import { serveJobs } from 'tickstream/jobs';
import * as jobs from './jobs.fixture';

Object.assign(globalThis, { isPoolWorker: true });
serveJobs(jobs);
