export type { ProfileRow } from './profile-entry';
export { createProfiler, type Profiler, type ProfilerOptions, type Scope } from './profiler';
