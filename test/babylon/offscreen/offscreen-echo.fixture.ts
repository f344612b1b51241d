// A worker that echoes messages, and fails on request.
import { connectToPage } from 'tickstream/babylon';

if (self.name === 'early') throw new Error('early');
self.postMessage('loaded');
const page = await connectToPage();
if (self.name === 'late') throw new Error('late');
if (self.name === 'rejected') void Promise.reject(new Error('rejected'));
if (self.name === 'resizing') {
  const context = page.canvas.getContext('2d')!;
  page.size$.subscribe(({ width, height, pixelRatio }) => {
    Object.assign(page.canvas, { width: width * pixelRatio, height: height * pixelRatio });
    context.fillRect(0, 0, 1, 1);
  });
}
page.message$.subscribe(page.send);
