// Operators that decide when a stream starts and ends, and what happens then.

export { catchError } from './catch-error';
export { finalize } from './finalize';
export { first } from './first';
export { repeat } from './repeat';
export { share } from './share';
export { skip } from './skip';
export { skipUntil } from './skip-until';
export { skipWhile } from './skip-while';
export { take } from './take';
export { takeUntil } from './take-until';
export { takeWhile } from './take-while';
