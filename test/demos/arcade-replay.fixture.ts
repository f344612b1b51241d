import { parseReplay, verifyReplay } from 'tickstream/sim';
import { arcade } from '../../demos/arcade/rules/arcade';

export default (text: string) => verifyReplay(arcade, parseReplay(arcade, text));
