import { connectToPage } from 'tickstream/babylon';
import { type Command, createGame, type Report } from './takeover-game';

const page = await connectToPage<Command, Report>();
const run = createGame(page.input$);
page.message$.subscribe((command) => page.send(run(command)));
