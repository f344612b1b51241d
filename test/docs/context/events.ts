import type { Observable } from 'rxjs';
import type { Player } from './usual';

export declare const chunk$: Observable<Uint8Array>;
export declare function buildMesh(chunk: Uint8Array): void;
export declare function chase(player: Player): void;
export declare function shake(strength: number): void;
