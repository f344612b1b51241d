// Shows that the audit can fail: each test plants one fault in a match that passes without it.
import { map, mergeMap, NEVER, of, shareReplay, Subject, take } from 'rxjs';
import type { Transport } from 'tickstream/net';
import { describe, expect, it } from 'vitest';
import { watchSends } from '../room-rig';
import { audit } from './audit';
import { type Plan, playMatch, type Send } from './play-match';
import { fromStep as game, type PostOffice } from './post-office';

const findingsOf = (fault: Partial<Plan>) =>
  audit(playMatch({ game, driver: 'room', seed: 1, isCalm: true, ...fault })).join('\n');

const lying =
  (lie: object) =>
  (send: Send): Send =>
  (...args) =>
    send(...args).pipe(
      map((outcome) => (outcome.status === 'applied' ? { ...outcome, ...lie } : outcome)),
    );

/** Holds every other command back until the next has been sent. */
function overtaking() {
  const sent$ = new Subject<void>();
  return (send: Send): Send =>
    (type, letter) => {
      if (letter.id % 2 === 0)
        return sent$.pipe(
          take(1),
          mergeMap(() => send(type, letter)),
          shareReplay(),
        );
      const outcome$ = send(type, letter);
      sent$.next();
      return outcome$;
    };
}

describe('the audit of a whole match', { timeout: 30_000 }, () => {
  it.each(['room', 'peers'] as const)('finds nothing without a fault: %s', (driver) => {
    expect(findingsOf({ driver })).toBe('');
  });

  it.each<[string, NonNullable<Plan['wrapSend']>]>([
    [
      'once',
      (send) =>
        (...args) => (send(...args), send(...args)),
    ],
    ['order', overtaking()],
    ['truth', lying({ tick: 0 })],
    ['truth', lying({ status: 'refused', reason: 'lost' })],
    ['truth', () => () => of({ status: 'applied', tick: 5 })],
    ['delivery', () => () => of({ status: 'refused', reason: 'lost' })],
    [
      'one outcome',
      (send) =>
        (...args) => (send(...args), NEVER),
    ],
  ])('finds a send that breaks "%s" (%#)', (promise, wrapSend) => {
    expect(findingsOf({ wrapSend })).toMatch(new RegExp(`^${promise}: `, 'm'));
  });

  it("finds each kind of secret in a player's view, and in a spectator's", () => {
    const findings = findingsOf({ game: { ...game, view: (state) => state } });
    for (const kind of ['hand', 'profile', 'command', 'settings'])
      expect(findings).toContain(`secret: 2 was sent ${kind} `);
    expect(findingsOf({ game: { ...game, spectatorView: (state) => state } })).toContain(
      'secret: 4 was sent hand 2',
    );
  });

  it('finds a private event that has no audience', () => {
    const step: PostOffice['step'] = (state, seats, context) =>
      game.step(state, seats, {
        ...context,
        emit: (event) => context.emit({ ...event, audience: undefined }),
      });
    expect(findingsOf({ game: { ...game, step } })).toContain('secret: 2 was sent event 3');
  });

  it("finds a token in another client's bytes", () => {
    const links: Transport[] = [];
    const wrapLink = (link: Transport) => {
      links.push(link);
      return watchSends(link, (bytes) => link !== links[0] && links[0]!.send(bytes));
    };
    expect(findingsOf({ driver: 'peers', wrapLink })).toMatch(/^token: \d+ was sent \d+'s/m);
  });

  it('finds a replay that does not verify', () => {
    let runs = 0;
    const step: PostOffice['step'] = (state, ...rest) => {
      if (state.office) state.office.code = `${runs++}`;
      return game.step(state, ...rest);
    };
    expect(findingsOf({ game: { ...game, step } })).toMatch(/^replay: /m);
  });
});
