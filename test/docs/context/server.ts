import type { EventReport } from 'tickstream/sim';

export declare const worker: Worker;
export declare function keepScore(report: EventReport): void;
export declare function findSession(key: string | null): Promise<{ userId: string } | undefined>;
export declare function findBooking(
  name: string,
): Promise<{ owner: string; settings: undefined } | undefined>;
