import { globSync } from 'node:fs';
import { defineConfig, type Plugin, type UserConfig } from 'vite';
import { offlinePage } from './web/build/offline-page.ts';
import { schemaFile } from './web/build/schema-file.ts';

const pages = globSync('web/site/**/*.html');

/** Scripts that are loaded by name: by embed.js, or as the package's exports. */
const scripts: Record<string, string> = {
  'hosted-element': 'web/site/embed.ts',
  element: 'web/components/shard-shift.ts',
  api: 'web/engine/browser.ts',
};

/**
 * What an embed's first chart loads, each with all that it imports. Two files compress better than
 * a dozen. The engine's client stands apart, since the JavaScript API must not define the element.
 */
const firstLoad = [
  { name: 'client', test: /web\/engine\/(client|link)\.ts$/ },
  { name: 'first-chart', test: /web\/components\/shard-shift\.ts$/ },
];

const entries = [
  ...pages.map((page) => [page.split('/').at(-1), page]),
  ...Object.entries(scripts),
];

/** Most chat programs show a preview image only if its URL is whole, which takes the site's own. */
const previewImage: Plugin = {
  name: 'preview-image',
  transformIndexHtml() {
    const content = `${process.env.SHARDSHIFT_URL?.replace(/\/$/, '') ?? '.'}/preview.png`;
    return [
      { tag: 'meta', attrs: { property: 'og:image', content }, injectTo: 'head' },
      {
        tag: 'meta',
        attrs: { name: 'twitter:card', content: 'summary_large_image' },
        injectTo: 'head',
      },
    ];
  },
};

/** Plain files with relative paths, which work from any folder of any host. */
const site: UserConfig = {
  root: 'web/site',
  base: './',
  cacheDir: '../../build/vite',
  plugins: [previewImage, schemaFile(), offlinePage()],
  worker: { format: 'es' },
  build: {
    outDir: '../../dist/site',
    emptyOutDir: true,
    license: { fileName: 'licenses.md' },
    // The element runs in other people's pages, whose head is not ours to add links to.
    modulePreload: false,
    rolldownOptions: {
      input: Object.fromEntries(
        entries.map(([name, file]) => [name, `${import.meta.dirname}/${file}`]),
      ),
      preserveEntrySignatures: 'allow-extension',
      checks: { bundlerTimings: false },
      output: {
        entryFileNames: ({ name }) => (name in scripts ? '[name].js' : 'assets/[name]-[hash].js'),
        codeSplitting: { groups: firstLoad },
      },
    },
  },
};

/** The command and the JavaScript API, for Node. */
const node: UserConfig = {
  build: {
    outDir: 'dist/node',
    target: 'node20',
    rolldownOptions: {
      input: {
        cli: 'web/cli/main.ts',
        index: 'web/engine/node.ts',
        worker: 'web/engine/worker/node-worker.ts',
      },
      // Two folders deep, as the sources are, so that a relative URL means the same in both.
      output: { chunkFileNames: '[name]-[hash].js' },
    },
  },
};

export default defineConfig(({ isSsrBuild }) => (isSsrBuild ? node : site));
