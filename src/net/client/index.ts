// The predicting side of a client-server match. Start at predict.ts, which joins the loop to a
// connection; client-session.ts then plays one seat, or spectator-session.ts watches. Both read the
// room's messages through viewer-session.ts. Those are drawn in ../room/index.ts.
//
//     input ──▶ Prediction ──▶ Uplink ────────────────────────────── input ──▶ room
//                │   ▲ rewind and replay                                        │
//                │   └──────────── SnapshotReader ◀─────────────── snapshot ────┘
//                ▼                   │        │ echoed stamps
//     draw ◀── ClientPicture ◀───────┘        └──▶ InputTimeSync ──▶ the loop's speed
//
// The client runs ahead of the room, so that each input arrives just before its tick. It draws its
// own entities from that prediction, and the others from snapshots, a little in the past.

export type { Client, ClientStats, ClientStatus, Misprediction, PredictOptions } from './client';
export { predict } from './predict';
