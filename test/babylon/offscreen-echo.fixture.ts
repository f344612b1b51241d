// A worker that echoes messages, and fails on request.
import { connectToPage } from 'tickstream/babylon';

if (self.name === 'early') throw new Error('early');
self.postMessage('loaded');
const page = await connectToPage();
if (self.name === 'late') throw new Error('late');
if (self.name === 'rejected') void Promise.reject(new Error('rejected'));
page.message$.subscribe(page.send);
