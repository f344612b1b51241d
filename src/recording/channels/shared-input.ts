import type { Subscriber } from 'rxjs';
import { Emitter } from '../../internal/emitter';
import { announcedClaims, type ControlEvent, isRelative } from '../../input/controls';

/**
 * One stream of input for all of a game's readers. A recording has each event once, so the readers
 * must get the same events whether the game is being recorded or played.
 */
export class SharedInput extends Emitter<ControlEvent> {
  /** The latest event of each control that is not at rest. */
  readonly held = new Map<string, ControlEvent>();

  /** Actions that are made while a control is down find it held, as they do on a device. */
  override add(subscriber: Subscriber<ControlEvent>): void {
    super.add(subscriber);
    if (!announcedClaims()) return;
    for (const { control, value } of this.held.values()) {
      subscriber.next({ control, value, alreadyDown: true });
    }
  }

  override emit(event: ControlEvent): void {
    if (event.value && !isRelative(event.control)) this.held.set(event.control, event);
    else this.held.delete(event.control);
    super.emit(event);
  }
}
