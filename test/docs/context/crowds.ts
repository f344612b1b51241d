import type { Mesh } from '@babylonjs/core';
import type { Observable, Subject } from 'rxjs';
import type { Tick } from 'tickstream';
import type { CrowdFrame } from 'tickstream/babylon';
import type { PoseTable, RowId } from 'tickstream/columns';

type Birds = PoseTable<Record<'r' | 'g' | 'b' | 'a', 'f32'>>;

export declare const birds: Birds;
export declare const birds$: Observable<Birds>;
export declare const full: Mesh, simple: Mesh, card: Mesh;
export declare const shot$: Subject<RowId>;
export declare function fly(birds: Birds, tick: Tick): void;
export declare function show(drawn: CrowdFrame['drawn']): void;
