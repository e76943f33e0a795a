import { execFileSync } from 'node:child_process';
import { globSync, readFileSync } from 'node:fs';
import type { FieldTables } from '../field-spec.ts';
import { SCHEMA_FILE } from '../file-name.ts';
import { scenarioSchema } from './json-schema.ts';
import { withFieldTables } from './manual.ts';
import { scenarioTypes } from './typescript.ts';

const json = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;

/** The text that each generated file should have, by its path. `program` is describe_fields. */
export async function generatedFiles(program: string): Promise<Record<string, string>> {
  const tables: FieldTables = JSON.parse(execFileSync(program, { encoding: 'utf8' }));
  const pages = globSync('docs/**/*.md').map((path) => [
    path,
    withFieldTables(readFileSync(path, 'utf8'), tables),
  ]);
  return {
    'web/schema/generated/fields.json': json(tables),
    [`web/schema/generated/${SCHEMA_FILE}`]: json(scenarioSchema(tables)),
    'web/engine/types/generated/fields.ts': await scenarioTypes(tables),
    ...Object.fromEntries(pages),
  };
}
