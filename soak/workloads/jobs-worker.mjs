import { serveJobs } from 'tickstream/jobs';
import * as jobs from './jobs.mjs';

serveJobs(jobs);
