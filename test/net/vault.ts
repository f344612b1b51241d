import { type Context, defineSimulation, field, type GameEvent, inputLayout } from 'tickstream/sim';

/** `holder` numbers the players as they join. An event that has one is for that player alone. */
export type VaultEvent = GameEvent & { holder?: number; secret?: string };

const secretOf = (holder: number) => `<secret ${holder}>`;

/**
 * A game of secrets and events. A seat's secret stays in the state after its player has left, and
 * the leaver is paid out in the ticks that follow, so a seat that changes hands too early leaks.
 */
export const vault = defineSimulation({
  id: 'vault',
  version: 1,
  hz: 60,
  seats: 3,
  input: inputLayout({ fire: field.pressed() }),
  create: () => ({
    joins: 0,
    places: [0, 1, 2].map(() => ({ holder: 0, secret: '', shots: 0, payouts: 0 })),
  }),
  step(state, seats, { tick, emit }: Context<VaultEvent>) {
    seats.forEach(({ status, input }, seat) => {
      const place = state.places[seat]!;
      const tellHolder = (type: string) => {
        const { holder, secret } = place;
        emit({ type, key: `${seat}/${tick}`, audience: [seat], holder, secret });
      };
      if (status === 'joined') {
        const holder = ++state.joins;
        Object.assign(place, { holder, secret: secretOf(holder), shots: 0, payouts: 0 });
        tellHolder('dealt');
      }
      if (status === 'left') place.payouts = 3;
      if (place.payouts && place.payouts--) tellHolder('payout');
      if (status === 'present' && tick % 25 === seat) tellHolder('coin');
      if (input.fire) emit({ type: 'shot', key: `${place.holder}/${++place.shots}`, owner: seat });
    });
    if (tick % 40 === 0) emit({ type: 'bell', key: tick });
    return state;
  },
  view: (state, seat) => ({
    ...state,
    places: state.places.map((place, each) => (each === seat ? place : { ...place, secret: '' })),
  }),
});
