// The jobs of a level, on both threads.
export { findPath, moveBodies } from 'tickstream/jobs';
