export { type Bus, createBus } from './bus';
export { type Held, hold } from './hold';
export { publishTo } from './publish-to';
export {
  createStateMachine,
  type StateChange,
  type StateMachine,
  type StateMachineOptions,
} from './state-machine';
export type { Transitions } from './transitions';
export { whileIn } from './while-in';
