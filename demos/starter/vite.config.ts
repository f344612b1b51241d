import { defineConfig } from 'vite';

export default defineConfig({
  // The built game runs from any folder of a site.
  base: './',
  // Babylon alone is about 1,000 kB.
  build: { chunkSizeWarningLimit: 1500 },
  // Threads share memory only on a page with these headers. `pool.run` does without them, but
  // `pool.schedule` would keep to one thread. Have your host send them too.
  server: {
    headers: {
      'Cross-Origin-Opener-Policy': 'same-origin',
      'Cross-Origin-Embedder-Policy': 'require-corp',
    },
  },
});
