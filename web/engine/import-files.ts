import type { CallOptions, Engine } from './engine.ts';
import { EngineError } from './errors.ts';
import { digestIfLog } from './log-reader.ts';
import { parsedIfSettings } from './settings-file.ts';
import type { ImportedFile, ImportReport, ImportRequest } from './types/import.ts';

export interface FileToImport extends ImportedFile {
  /** Its name on disk, which its errors start with. */
  fileName?: string;
}

export type ImportOptions = Omit<ImportRequest, 'file' | 'files' | 'name'>;

/** Among several files, an error says which one it is in. */
function inFile(error: unknown, field: string, { fileName }: FileToImport): unknown {
  if (!(error instanceof EngineError) || !fileName || !error.field.startsWith(field)) return error;
  const [path, message] = [error.field, error.message].map((text) => text.slice(field.length));
  return new EngineError(fileName + path, fileName + message, error.range);
}

/** Whether an error is of a table that may have been taken for a trace or for phases by mistake. */
export function mayBeDocuments(field: string, { lengths_as }: ImportOptions): boolean {
  return lengths_as === undefined && (field === 'phases' || /^trace\b/.test(field));
}

/** The `import` command, for files that may be YAML or TOML. Together they make one job. */
export async function importFiles(
  engine: Engine,
  files: FileToImport[],
  options: ImportOptions = {},
  callOptions?: CallOptions,
): Promise<ImportReport> {
  const several = files.length !== 1;
  const parsed = await Promise.all(
    files.map(async (each): Promise<ImportedFile> => {
      const { file, name, fileName } = each;
      // A log comes first, since one with srun's labels looks like YAML.
      const read =
        typeof file === 'string'
          ? digestIfLog(engine, file, fileName, { signal: callOptions?.signal }).then(
              (log) => log ?? parsedIfSettings(file, fileName),
            )
          : file;
      return {
        file: await Promise.resolve(read).catch((error) =>
          Promise.reject(several ? inFile(error, 'file', each) : error),
        ),
        ...(name !== undefined && { name }),
      };
    }),
  );
  const request = { ...options, ...(several ? { files: parsed } : parsed[0]) };
  return engine.call('import', request, callOptions).catch((error) => {
    throw files.reduce((named, each, i) => inFile(named, `files[${i}].file`, each), error);
  });
}
