// The server introduces the tabs, and relays for those that cannot reach each other. It knows
// nothing of the game. `npm start` calls this with the HTTP server that serves the pages.
import type { Server } from 'node:http';
import { servePeers } from 'tickstream/server';

export default function start(server: Server): ReturnType<typeof servePeers> {
  return servePeers({ server });
}
