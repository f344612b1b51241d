export declare function showRoute(via: 'direct' | 'relay'): void;
