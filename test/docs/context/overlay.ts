export declare function explode(hit: { damage: number }): void;
