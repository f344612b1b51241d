import { Engine, Scene } from 'babylonjs';
import { shareReplay } from 'rxjs';
import { connectToPage, resizeEngine } from 'tickstream/babylon';
import type { Counters } from './counters';
import { play, type Settings } from './game';

const page = await connectToPage<Settings, Counters>();
const engine = new Engine(page.canvas, true);
resizeEngine(engine, page.size$);
play(new Scene(engine), page.message$.pipe(shareReplay(1))).counters$.subscribe(page.send);
