export * from './events';
export * from './input';
export * from './loop';
export * from './time';
