// Ways for pipelines to talk to each other: a bus, a held value and a state machine.
export { type Bus, createBus } from './bus';
export { type Held, hold } from './hold';
export { publishTo } from './publish-to';
export {
  createStateMachine,
  type StateChange,
  type StateMachine,
  type StateMachineOptions,
  type Transitions,
} from './state-machine';
export { whileIn } from './while-in';
