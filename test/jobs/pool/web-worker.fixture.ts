import { serveJobs } from 'tickstream/jobs';
import * as jobs from './web-jobs.fixture';

serveJobs(jobs);
