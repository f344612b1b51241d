import { parseReplay, verifyReplay } from 'tickstream/sim';
import { frozenGame } from '../fixtures/frozen-game';

export default (text: string) => verifyReplay(frozenGame, parseReplay(frozenGame, text));
