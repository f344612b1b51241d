import type { Observable } from 'rxjs';
import type { Frame } from 'tickstream';

export declare const speed$: Observable<number>;
export declare function update(frame: Frame): void;
