import type { CompareReport } from './explain.ts';
import type { Layout } from './layout.ts';
import type { GroupedShape } from './model.ts';
import type { Scenario } from './scenario.ts';
import type { LogDigest, Watched } from './watch.ts';

export interface ImportedFile {
  /** A file's text, or the object that its JSON, YAML or TOML holds. Its content tells its kind. */
  file: string | object;
  /** A name for a config's model, such as its name on the Hub. */
  name?: string;
}

/** What a user adds to a recipe or a script. Each wins over what the files say. */
export interface Supplied {
  variables?: Record<string, string | number> | undefined;
  /** The script's $1, $2 and so on. */
  arguments?: (string | number)[] | undefined;
  /** A preset's name, or a shape. */
  model?: string | object | undefined;
  /** The scenario's model stands in for one that is named but not known. Else that is an error. */
  keep_model?: boolean | undefined;
  accelerator?: string | undefined;
  gpus?: number | string | undefined;
  seq?: number | string | undefined;
}

export type LengthsKind = 'documents' | 'trace';

/** What a user says of a file of lengths. */
export interface LengthChoices {
  /** The documents that are mixed within a step, or one length for each step. */
  lengths_as?: LengthsKind | undefined;
  /** The heading or the key of the documents' lengths. */
  column?: string | undefined;
  /** The phase that takes the documents, counted from 0; every phase if left out. */
  phase?: number | undefined;
}

export interface ImportRequest extends Partial<ImportedFile>, Supplied, LengthChoices {
  /** In place of `file`: up to 16, of which recipes, scripts and a config make one job. */
  files?: ImportedFile[];
  /** The scenario to bring it into; the default one if left out. */
  scenario?: Scenario | string;
}

export interface ImportReport {
  kind:
    | 'config'
    | 'shape'
    | 'script'
    | 'phases'
    | 'runs'
    | 'scenario'
    | 'recipe'
    | 'log'
    | LengthsKind;
  /** For lengths that can be read in two ways: the way that they were not. */
  could_be?: LengthsKind;
  /** What was read, in a sentence. */
  summary: string;
  /** The model of `scenario`. */
  model: GroupedShape;
  total_params: number;
  active_params: number;
  /** The parameters of each layer, in order. */
  layer_params: number[];
  warnings: string[];
  /** The request's scenario, with the file brought in. */
  scenario: Scenario;
  /** A script's layout. It lacks any axis whose value is unresolved. */
  layout?: Partial<Layout>;
  /** A script's variables that have no value, and its flags that were not read. */
  unresolved?: string[];
  ignored?: string[];
  /** A script's layout against the best. Null where its framework would reject it. */
  comparison?: CompareReport | null;
  /** Whether the job fits, how fast it is, what to change and what is assumed, in sentences. */
  answer?: string[];
  /** The tools whose files were read. */
  forms?: string[];
  /** What neither the files nor the request state. */
  assumed?: ('model' | 'accelerator' | 'gpus' | 'seq')[];
  /** Files that the job refers to, and that were not given. */
  missing_files?: string[];
  /** Of a log: its digest, and its steps against the prediction with the advice. */
  log?: LogDigest;
  watch?: Watched;
}
