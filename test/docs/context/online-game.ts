import type { Observable } from 'rxjs';
import type { Entity } from 'tickstream/sim';

export declare const entities$: Observable<readonly Entity[]>;
export declare const death$: Observable<unknown>;
export declare function drawEntities(entities: readonly Entity[]): void;
