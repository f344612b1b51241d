// Lets `npm start`, `npm test` and the rest work on a bare clone.
import { ensureInstalled } from './dependencies.mjs';
import { root } from './project.mjs';

if (!ensureInstalled(root)) process.exit(1);
