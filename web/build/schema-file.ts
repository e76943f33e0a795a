import type { Plugin } from 'vite';
import { SCHEMA_FILE } from '../schema/file-name.ts';
import { scenarioSchema } from '../schema/scenario.ts';

/** Adds the scenario's JSON Schema to the site, with the presets and limits of the built engine. */
export function schemaFile(): Plugin {
  return {
    name: 'schema-file',
    async generateBundle() {
      const { engine } = await import('../engine/node-engine.ts');
      const schema = scenarioSchema(await engine.call('catalog', {}));
      const source = `${JSON.stringify(schema, null, 2)}\n`;
      this.emitFile({ type: 'asset', fileName: SCHEMA_FILE, source });
    },
  };
}
