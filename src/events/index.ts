export { type Bus, createBus } from './bus';
export { type Held, hold } from './hold';
export { publishTo } from './publish-to';
