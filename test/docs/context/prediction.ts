import type { Observable } from 'rxjs';
import type { Pose } from 'tickstream/math';
import type { Client } from 'tickstream/net';
import type { InputLayout } from 'tickstream/sim';

export interface Park {
  players: { seat: number; pose: Pose; isOnLift: boolean }[];
  ball: Pose;
  lift: Pose;
}
interface Controls {
  move: { x: number; y: number };
  kick: boolean;
}

export declare const definition: {
  id: string;
  version: number;
  hz: number;
  seats: number;
  input: InputLayout<Controls>;
  create(): Park;
  step(state: Park): Park;
};
export declare const client: Client<Park, Controls>;
export declare const death$: Observable<void>;
