// The seam through which tools see an online match's network, and reroute its connections. Start at
// network-probe.ts. This folder imports no other code of the net layer, so a tool can use it in a
// game that never goes online.
//
//     match ◀──▶ ProbedTransport ◀──▶ (a tool's detour) ◀──▶ the user's transport

export { NetworkProbe, networkProbeOf, type ProbedDriver } from './network-probe';
export type { Detour } from './probed-transport';
