// Times a loop's slots and the user's scopes. Start at profiler.ts. `ScopeStack` adds up the
// timings by name, and `SpanLog` keeps the latest runs for a trace file.

export type { ProfileRow } from './profile-entry';
export { createProfiler, type Profiler, type ProfilerOptions, type Scope } from './profiler';
