// Ready-made jobs: rigid bodies (bodies.ts), agents (agents.ts) and paths on a grid (find-path.ts).

export { actInOrder, agentJob } from './agents';
export { applyForce } from './apply-force';
export { moveBodies, predictBodies, turnBodies } from './bodies';
export { aheadColumns, bodyColumns, spinColumns } from './body-columns';
export type { BodyPrediction, BodyStep } from './body-step';
export { findPath, type PathRequest, type PathResult } from './find-path';
export type { Cell, Grid } from './grid';
