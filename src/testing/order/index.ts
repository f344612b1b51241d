// Checks that a game's results do not depend on the order in which its slots were subscribed. Start
// at check-order.ts. It plays the game in each order of orders.ts, and find-swap.ts narrows a run
// that differs down to one swap of two slots.

export { checkOrder } from './check-order';
