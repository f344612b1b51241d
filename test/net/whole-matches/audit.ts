// Checks a played match against what the manual promises. Each finding is one line, which starts
// with the promise that was broken.
import { isDeepStrictEqual } from 'node:util';
import type { NetError } from 'tickstream/net';
import { formatReplay, parseReplay, verifyReplay } from 'tickstream/sim';
import { type Played, RESULT, type Sender, type Sending } from './play-match';
import { SECRETS } from './post-office';

export function audit(played: Played): string[] {
  return [auditLedger, auditOutcomes, auditSecrets, auditReplays, auditEnd].flatMap((check) => [
    ...check(played),
  ]);
}

const nameOf = ({ letter, type }: Sending) => `${type} ${letter.id} from ${letter.from}`;

function* auditLedger({ state, sendings }: Played): Generator<string> {
  const seen = new Set<number>();
  const latest = new Map<Sender, number>();
  for (const { id, holder } of state.office!.ledger) {
    const sending = sendings[id]!;
    const { sender, letter } = sending;
    if (seen.has(id)) yield `once: ${nameOf(sending)} reached the rules again`;
    else if (id < (latest.get(sender) ?? 0))
      yield `order: ${nameOf(sending)} came after ${latest.get(sender)}`;
    if (holder !== letter.from) yield `sender: ${nameOf(sending)} was taken for ${holder}'s`;
    if (isForbidden(sending)) yield `door: ${nameOf(sending)} reached the rules`;
    seen.add(id);
    latest.set(sender, id);
  }
}

/** Whether a command must never reach the rules. */
function isForbidden({ letter, type, sender }: Sending): boolean {
  return letter.flaw === 'torn' || sender.isSpectator || (type === 'notice' && sender.player > 0);
}

function* auditOutcomes({
  state,
  undone,
  sendings,
  lastSendings,
  clients,
}: Played): Generator<string> {
  // A page that has failed, or has lost a seat, may have been left without an answer.
  const troubled = new Set(
    clients.flatMap(({ pages }) =>
      pages
        .filter(({ states, claims }) => states.error ?? claims.values.some(({ lapses }) => lapses))
        .map(({ sender }) => sender),
    ),
  );
  for (const sending of sendings) {
    const { letter, outcomes, sender } = sending;
    const [outcome] = outcomes.values;
    const told = `${nameOf(sending)} was told ${JSON.stringify(outcomes.values)}`;
    if (!outcome && sender.isAbandoned) continue;
    if (outcomes.values.length !== 1 || !outcomes.completed) yield `one outcome: ${told}`;
    if (!outcome) continue;

    const kept = state.office!.ledger.find(({ id }) => id === letter.id);
    // An outcome from before a crash was true when it was told.
    const entries = [...(kept ? [kept] : []), ...undone.filter(({ id }) => id === letter.id)];
    const byRules =
      outcome.status === 'refused' && outcome.reason === `letter ${letter.id} has no stamp`;
    const isTrue =
      outcome.status === 'applied'
        ? entries.some(({ tick, isRefused }) => tick === outcome.tick && !isRefused)
        : outcome.status === 'unknown' || (byRules ? entries.length > 0 : !kept);
    if (!isTrue) yield `truth: ${told}, and the rules have ${JSON.stringify(entries)}`;

    const isDue = !isForbidden(sending) && sending.isUndisturbed && !troubled.has(sender);
    const isOwed = isDue || lastSendings.includes(sending);
    if (isOwed && outcome.status !== 'applied' && !byRules) yield `delivery: ${told}`;
  }
}

function* auditSecrets({ plan, clients, saves, replays }: Played): Generator<string> {
  const files = [...saves, ...replays.map((replay) => formatReplay(replay))].join();
  const texts = clients.map(({ received }) => Buffer.concat(received).toString('latin1'));
  for (const [index, { player, isSpectator, claims }] of clients.entries()) {
    for (const [kind, owner] of secretsIn(texts[index]!)) {
      // Peers all run the whole game, so only events and tokens are kept from them.
      const isShared = plan.driver === 'peers' && kind !== 'event';
      if (!isShared && (isSpectator || owner !== player))
        yield `secret: ${player} was sent ${kind} ${owner}`;
    }
    for (const token of new Set(claims.map(({ token }) => token.split('.')[0]!))) {
      // Without this, a change to the tokens' encoding would blind the search.
      if (!texts[index]!.includes(token)) yield `token: ${player}'s is not in its own bytes`;
      if (files.includes(token)) yield `token: ${player}'s is in a save or a replay`;
      for (const [other, text] of texts.entries())
        if (other !== index && text.includes(token))
          yield `token: ${clients[other]!.player} was sent ${player}'s`;
    }
  }
}

export function secretsIn(text: string): [kind: string, owner: number][] {
  const unique = new Map(Array.from(text.matchAll(SECRETS), (match) => [match[0], match]));
  return Array.from(unique.values(), ([, kind, owner]) => [kind!, Number(owner)]);
}

function* auditReplays({ plan: { game }, replays }: Played): Generator<string> {
  for (const [index, replay] of replays.entries()) {
    const verdict = verifyReplay(game, parseReplay(game, formatReplay(replay)));
    if (verdict.mismatch || !verdict.checked)
      yield `replay: number ${index} gives ${JSON.stringify(verdict)}`;
  }
}

function* auditEnd({ state, shown, clients }: Played): Generator<string> {
  const countsOf = (of = state) => of.desks.map(({ player, letters }) => [player, letters]);
  for (const { client, state: seen } of shown) {
    const { player, page, isSpectator, isVouchedFor } = client;
    if (!seen || seen.town !== state.town || !isDeepStrictEqual(countsOf(seen), countsOf()))
      yield `state: ${player} shows ${JSON.stringify(seen?.desks)}`;
    if (!isDeepStrictEqual(page.results.values, [RESULT]) || !page.states.completed)
      yield `result: ${player} got ${JSON.stringify(page.results.values)}, and ${String(page.states.error)}`;
    const desk = isSpectator ? undefined : state.desks[page.claims.values.at(-1)?.seat ?? -1];
    const source = isVouchedFor ? 'server' : 'client';
    if (
      !isSpectator &&
      !(desk?.player === player && desk.isConnected && desk.drawer?.source === source)
    )
      yield `seat: ${player} has ${JSON.stringify(desk)}`;
  }
  for (const { player, pages } of clients) {
    for (const { error } of pages.map(({ states }) => states)) {
      const { fault, message } = (error ?? {}) as Partial<NetError>;
      if (error && !['full', 'kicked', 'timeout', 'host-lost'].includes(fault!))
        yield `failure: ${player} got ${message}`;
    }
  }
}
