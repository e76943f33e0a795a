import { globSync } from 'node:fs';
import { defineConfig, type UserConfig } from 'vite';

/** Plain files with relative paths. Every HTML file of web/site is a page. */
const site: UserConfig = {
  root: 'web/site',
  base: './',
  cacheDir: '../../build/vite',
  worker: { format: 'es' },
  build: {
    outDir: '../../dist/site',
    emptyOutDir: true,
    // The element runs in other people's pages, whose head is not ours to add links to.
    modulePreload: false,
    rolldownOptions: { input: globSync(`${import.meta.dirname}/web/site/**/*.html`) },
  },
};

/** The command and the JavaScript API, for Node. */
const node: UserConfig = {
  build: {
    outDir: 'dist/node',
    target: 'node20',
    rolldownOptions: {
      input: { cli: 'web/cli/main.ts', index: 'web/engine/node.ts' },
      // Two folders deep, as the sources are, so that a relative URL means the same in both.
      output: { chunkFileNames: '[name]-[hash].js' },
    },
  },
};

export default defineConfig(({ isSsrBuild }) => (isSsrBuild ? node : site));
