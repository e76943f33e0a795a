import type { Scenario } from '../../engine/types/scenario.ts';
import type { Entry } from '../state/history.ts';
import type { Store } from '../state/store.ts';

/** What a visitor has come to do. It decides what the page shows, and changes no figure. */
export const TASKS = {
  learn: { label: 'Learn', question: 'Why does the best split move?', example: 'teaching' },
  tune: { label: 'Fine-tune', question: 'Will it fit, and at what cost?', example: 'qlora-4090' },
  plan: {
    label: 'Plan a run',
    question: 'Which layout, and when to change it?',
    example: 'llama-8b-long-context',
  },
  watch: {
    label: 'Check a running job',
    question: 'Should it stay, or switch?',
    example: 'llama-8b-long-context',
  },
};

export type Task = keyof typeof TASKS;

/** A full fine-tune on more GPUs than this is planned as a large run is. */
const MAX_TUNING_GPUS = 32;

/** Whom a scenario is most likely for. */
export function taskOfScenario({
  cost_model,
  phases,
  training,
  cluster,
  workload,
}: Scenario): Task {
  if (cost_model === 'teaching') return 'learn';
  const adapts = (training?.method ?? 'full') !== 'full';
  const isSmall =
    ['fsdp', 'deepspeed'].includes(training?.framework ?? '') &&
    Number(cluster?.gpus) <= MAX_TUNING_GPUS;
  return adapts || (isSmall && phases?.length === 1 && !workload) ? 'tune' : 'plan';
}

/** The task of the last entry. An edit keeps the task, so the control in use stays on the page. */
function taskAfter(entries: readonly Entry[]): Task {
  const [first] = entries;
  const last = entries.at(-1);
  if (!last) return 'learn';
  const now = taskOfScenario(last.scenario);
  const { task } = last.view;
  if (now === 'learn') return now;
  if (typeof task === 'string' && Object.hasOwn(TASKS, task)) return task as Task;
  const opened = entries.findLast(({ origin }) =>
    ['opened', 'task', 'import'].includes(origin.kind),
  );
  const then = taskOfScenario((opened ?? first).scenario);
  return then === 'learn' ? now : then;
}

/** The task of the answer that is shown, which lags behind a scenario that is being planned. */
export function taskOf({ history, report }: Store): Task {
  const { past } = history;
  const answered = past.findLastIndex(({ scenario }) => scenario === report?.scenario);
  return taskAfter(answered < 0 ? past : past.slice(0, answered + 1));
}

/** Goes to the scenario that the visitor last had for a task, or else to its example. */
export function openTask(store: Store, task: Task): void {
  const { history, catalog } = store;
  // The page may still show one task while it plans another's scenario.
  if (task === taskAfter(history.past)) return;
  const now = taskOf(store);
  const own = history.all.findLast(
    (entry, index, all) => entry.answered && taskAfter(all.slice(0, index + 1)) === task,
  );
  const example = catalog.examples.find(({ name }) => name === TASKS[task].example);
  // The job that is running is most likely the one that has just been planned.
  const carried = task === 'watch' && now !== 'learn' ? store.report : undefined;
  const { scenario } = own ?? carried ?? example ?? store;
  const view = { task: taskOfScenario(scenario) === task ? undefined : task, log: own?.view.log };
  store.replace(scenario, view, { kind: 'task' });
}

/** The store's Undo keeps the view, but the task and the log go with their scenario. */
export function undoOnPage(store: Store, steps = 1): void {
  const { task, log } = store.view;
  const entry = store.history.peek(-steps);
  if (entry && (entry.view.task !== task || entry.view.log !== log)) store.restore(entry);
  else store.undo(steps);
}
