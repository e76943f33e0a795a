import type { OnProgress } from '../../engine/engine.ts';
import { messageOf } from '../../engine/errors.ts';
import { type FileToImport, importFiles, mayBeDocuments } from '../../engine/import-files.ts';
import type { LengthChoices, LengthsKind, Supplied } from '../../engine/types/import.ts';
import { causeOf } from '../fields/problem-words.ts';
import { problemOf } from '../state/latest.ts';
import { withValue } from '../state/paths.ts';
import { rebase, same } from '../state/rebase.ts';
import { type Report, type Store, selectionOf } from '../state/store.ts';
import type { Imported } from './findings.ts';
import { replacedBy } from './replaced.ts';
import type { Source } from './sources.ts';
import type { OpenJob } from './supply.ts';

export interface Bringing {
  onProgress?: OnProgress;
  /** The text was pasted on the page at large, so it may not be meant for us. */
  unasked?: boolean;
  /** The job that the sources are added to. */
  job?: OpenJob | undefined;
  /** A job that lacks its model, which a config would complete. */
  waiting?: OpenJob | undefined;
  lengths?: LengthChoices;
}

/** Files of lengths, kept so that they can be read the other way. */
export interface OtherReading {
  files: FileToImport[];
  kind: LengthsKind;
}

/** An import that failed. Its files are kept where the reader can supply what they lack. */
export interface Refusal {
  problem: string;
  job?: OpenJob | undefined;
  other?: OtherReading | undefined;
}

/** The error of a file starts with its name. */
function refusal(
  error: unknown,
  files: FileToImport[],
  supplied: Supplied,
  lengths: LengthChoices,
): Refusal {
  const problem = problemOf(error);
  const fileName = files.length === 1 ? files[0].fileName : undefined;
  const bare = problem.field === 'file' || problem.field === 'model';
  const isOpen = problem.field === 'model' || problem.field === 'script';
  return {
    problem: fileName
      ? `${fileName}: ${bare ? causeOf(problem) : problem.message}`
      : messageOf(error),
    job: isOpen
      ? { files, supplied, assumed: problem.field === 'model' ? ['model'] : [] }
      : undefined,
    other: mayBeDocuments(problem.field, lengths) ? { files, kind: 'documents' } : undefined,
  };
}

/**
 * Brings the sources into the scenario as one edit, and only if every one is read. False where
 * nothing was done: it was cancelled or overtaken by a newer import, or stray numbers were pasted.
 */
export async function bringIn(
  store: Store,
  sources: Source[],
  signal: AbortSignal,
  { unasked, job, waiting, lengths = {}, onProgress }: Bringing,
): Promise<boolean | Refusal> {
  const files = [...(job?.files ?? []), ...(await Promise.all(sources.map((read) => read())))];
  const supplied = job?.supplied ?? {};
  const shown = store.report as Report;
  const scenario = store.problem ? shown.scenario : store.scenario;
  const written = store.scenario;
  const report = await importFiles(
    store.engine,
    files,
    {
      ...supplied,
      ...lengths,
      scenario,
    },
    { signal, onProgress },
  ).catch((error) => refusal(error, files, supplied, lengths));
  if ('problem' in report) return report;
  const { scenario: after, kind, summary, warnings, answer = [], ignored = [] } = report;
  if (waiting && (kind === 'config' || kind === 'shape')) {
    const completed = { ...waiting, files: [...waiting.files, ...files] };
    return bringIn(store, [], signal, { job: completed, onProgress });
  }
  if (signal.aborted || (unasked && (kind === 'trace' || report.could_be))) return false;
  const { assumed = [], unresolved = [], missing_files = [], log } = report;
  // On the page, a log's own view says what was found, and asks for the rest.
  const hasOwnView = log && store.ownsPage;
  const isSettled = hasOwnView && unresolved.length + missing_files.length === 0;
  const isExample = store.catalog.examples.some((example) => same(example.scenario, scenario));
  const replaced = kind === 'scenario' ? 'It replaces your scenario.' : replacedBy(report, shown);
  const imported: Imported = {
    ...{ kind, summary, warnings, answer, ignored },
    ...(hasOwnView && { summary: 'Read the log.', warnings: [], answer: [] }),
    replaced: isExample ? '' : replaced,
    job: isSettled
      ? undefined
      : report.layout && { files, supplied, assumed, unresolved, missing_files },
    other: report.could_be && { files, kind: report.could_be },
  };
  // The deadline, the tabs and the like stay. What pointed into the old scenario goes.
  const view = {
    ...store.view,
    ...(kind === 'runs' ? {} : selectionOf({})),
    ...(kind === 'scenario' && { log: undefined }),
    ...(log && { log, task: 'watch' }),
    ...(hasOwnView && { chart: undefined, tabs: undefined }),
  };
  // A calibration on a guess at the job would bend every later answer.
  const isGuess = hasOwnView && assumed.includes('model');
  const kept = isGuess ? withValue(after, 'calibration', scenario.calibration) : after;
  store.replace(rebase(written, store.scenario, kept), view, { kind: 'import', imported });
  return true;
}

/** Resolves once the scenario from before has its answer, which a new import is set against. */
export function undoImport(store: Store): Promise<void> {
  store.undo();
  return new Promise((resolve) => {
    const unsubscribe = store.subscribe(() => {
      if (store.pending) return;
      unsubscribe();
      resolve();
    });
  });
}

/** The import that the scenario comes from, with any edits made since; and whether there are none. */
export function standingImport({ history }: Store): [Imported, boolean] | undefined {
  const entry = history.past.findLast(({ origin }) => origin.kind !== 'edit');
  return entry?.origin.kind === 'import'
    ? [entry.origin.imported, entry === history.current]
    : undefined;
}
