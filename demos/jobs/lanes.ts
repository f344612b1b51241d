import type { ThreadWork } from 'tickstream/jobs';
import { element } from '../shared/dom';

const FRAMES = 90;
/** The time that fills a lane's height. */
const FULL_MS = 8;

/** An observer that draws a lane for each thread, with a bar for its work in each frame. */
export function showLanes(): (threads: ThreadWork[]) => void {
  const list = element('#threads', HTMLElement);
  const template = element('#lane', HTMLTemplateElement);
  const lanes: ReturnType<typeof addLane>[] = [];

  function addLane(name: string) {
    const root = list.appendChild(template.content.firstElementChild!.cloneNode(true) as Element);
    root.querySelector('span')!.textContent = name;
    const canvas = Object.assign(root.querySelector('canvas')!, { width: 3 * FRAMES, height: 28 });
    const pen = canvas.getContext('2d')!;
    const output = root.querySelector('output')!;
    const history: ThreadWork[] = [];

    const show = (work: ThreadWork): void => {
      if (history.push(work) > FRAMES) history.shift();
      pen.clearRect(0, 0, canvas.width, canvas.height);
      history.forEach(({ busy, jobs }, frame) => {
        pen.fillStyle = jobs ? '#ffcc4d' : '#3ee0b0';
        pen.fillRect(3 * frame, canvas.height, 2, -Math.ceil((busy / FULL_MS) * canvas.height));
      });
      const mean = (key: keyof ThreadWork): string =>
        (history.reduce((sum, each) => sum + each[key], 0) / history.length).toFixed(1);
      output.value = `${mean('busy')} ms · ${mean('batches')} batches · ${mean('jobs')} jobs`;
    };
    return { root, show };
  }

  return (threads) => {
    for (const lane of lanes.splice(threads.length)) lane.root.remove();
    threads.forEach((work, index) => {
      (lanes[index] ??= addLane(index ? `Worker ${index}` : 'Page')).show(work);
    });
  };
}
