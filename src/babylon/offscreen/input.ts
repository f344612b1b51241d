import { type Observable, Subject } from 'rxjs';
import { dispatchAsCurrent } from '../../input/actions';
import { announcedClaims, type ControlEvent, isRelative } from '../../input/controls';
import type { Link } from './link';

/** The page's input, as a worker sees it. */
export interface RemoteInput {
  readonly input$: Observable<ControlEvent>;
  receive(event: ControlEvent): void;
}

/** @param offset - What turns a time on the page's clock into one on ours. */
export function createRemoteInput<Received>(link: Link<Received>, offset: number): RemoteInput {
  const events = new Subject<ControlEvent>();
  /** The latest event of each control that is not at rest. */
  const held = new Map<string, ControlEvent>();
  /** The controls that each reader keeps from the browser. */
  const claims = new Map<object, readonly string[]>();
  const postClaims = (): void =>
    link.post({ type: 'claims', controls: [...claims.values()].flat() });

  const input$ = link.lifetime.stream<ControlEvent>((subscriber) => {
    subscriber.add(
      announcedClaims()?.subscribe((controls) => {
        claims.set(subscriber, controls);
        postClaims();
      }),
    );
    subscriber.add(() => {
      if (claims.delete(subscriber)) postClaims();
    });
    for (const event of held.values()) subscriber.next({ ...event, alreadyDown: true });
    return events.subscribe((event) => subscriber.next(event));
  });

  const receive = (sent: ControlEvent): void => {
    const { control, value, timeStamp } = sent;
    const event = timeStamp === undefined ? sent : { ...sent, timeStamp: timeStamp + offset };
    if (value === 0 || isRelative(control)) held.delete(control);
    else held.set(control, event);
    dispatchAsCurrent(event, () => events.next(event));
  };

  return { input$, receive };
}
