export { type MarbleContext, type MarbleOptions, marbles } from './marbles';
