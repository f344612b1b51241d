import { parseReplay, verifyReplay } from 'tickstream/sim';
import { frozenConstants } from '../fixtures/frozen-constants';

export default (text: string) => verifyReplay(frozenConstants, parseReplay(frozenConstants, text));
