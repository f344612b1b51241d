export declare function spawn(wave: number): void;
