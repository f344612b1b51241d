import type { Observable } from 'rxjs';
import type { LocalPlayer, Tick } from 'tickstream';

export declare function moveHero(seat: number, input: object, tick: Tick): void;
export declare const hurt$: Observable<LocalPlayer<{}>>;
