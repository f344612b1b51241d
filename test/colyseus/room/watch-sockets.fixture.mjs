// Loaded before each of the cluster's processes. It notes every address that one of them dials or
// listens on, and lets none but loopback through.
import { appendFileSync } from 'node:fs';
import dgram from 'node:dgram';
import { Server, Socket } from 'node:net';

/**
 * @param {any} prototype
 * @param {string} method
 */
function watch(prototype, method) {
  const original = prototype[method];
  prototype[method] = function (/** @type {any[]} */ ...args) {
    const [first, second] = args.flat();
    const host = typeof first === 'object' ? first.host : second;
    appendFileSync(`${process.env.SOCKET_LOG}`, `${method} ${host}\n`);
    if (host !== '127.0.0.1') throw new Error(`${method} ${host} is not loopback`);
    return original.apply(this, args);
  };
}

watch(Socket.prototype, 'connect');
watch(Server.prototype, 'listen');
watch(dgram.Socket.prototype, 'bind');
