import { requireKnownOptions, requireObject } from '../../internal/validate';
import type { Slot } from './slot';

export const SLOT_OPTIONS = ['name', 'phase', 'after', 'before', 'order'] as const;

/** Refuses a key that a slot does not have. */
export function requireKnownSlot(call: string, slot: Slot<string>): void {
  requireObject(call, 'slot', slot);
  requireKnownOptions(call, slot, SLOT_OPTIONS);
}
