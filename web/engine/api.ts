import { Controller, type FullModule } from './controller.ts';
import type { CallOptions, Engine, RequestOf, ResultOf } from './engine.ts';
import { importFiles } from './import-files.ts';
import { openScenario, type ScenarioSource } from './scenario-source.ts';
import type { CommandName } from './types/commands.ts';
import type { ControllerOptions } from './types/control.ts';

type Options<C extends CommandName> = Omit<RequestOf<C>, 'scenario'> & CallOptions;

type OnScenario<C extends CommandName> = (
  scenario: ScenarioSource,
  options?: Options<C>,
) => Promise<ResultOf<C>>;

type OnRuns<C extends CommandName> = (
  table: string,
  options?: Options<C> & { scenario?: ScenarioSource },
) => Promise<ResultOf<C>>;

/** A method for each command, which gives what it prints with `--json`. */
export interface Shardshift extends Engine {
  plan: OnScenario<'plan'>;
  search: OnScenario<'search'>;
  explain: OnScenario<'explain'>;
  pack: OnScenario<'pack'>;
  ladder: OnScenario<'ladder'>;
  sizing: OnScenario<'sizing'>;
  simulate: OnScenario<'simulate'>;
  /** A live controller, to keep beside a job. */
  controller: (scenario: ScenarioSource, options?: ControllerOptions) => Promise<Controller>;
  calibrate: OnRuns<'calibrate'>;
  predict: OnRuns<'predict'>;
  /** For a log too large to hold as text, `LogReader` makes a digest in pieces. */
  watch: (scenario: ScenarioSource, options: Options<'watch'>) => Promise<ResultOf<'watch'>>;
  accuracy: (options?: CallOptions) => Promise<ResultOf<'accuracy'>>;
  import: (
    /** A file's text or object, or a list of them that together make one job. */
    file: string | object | (string | object)[],
    options?: Omit<Options<'import'>, 'file' | 'files'> & { scenario?: ScenarioSource },
  ) => Promise<ResultOf<'import'>>;
  export: OnScenario<'export'>;
}

/** A list of numbers is one file of lengths, and any other is a list of files. */
function filesIn(given: string | object): (string | object)[] {
  return Array.isArray(given) && typeof given[0] !== 'number' ? given : [given];
}

/** Resolves once the engine has answered, so a failure to load shows here. */
export async function open(engine: Engine, full: FullModule): Promise<Shardshift> {
  async function send<C extends CommandName>(
    command: C,
    { signal, onProgress, channel, ...request }: CallOptions & { scenario?: ScenarioSource },
  ): Promise<ResultOf<C>> {
    if (request.scenario) request.scenario = openScenario(request.scenario);
    return engine.call(command, request as RequestOf<C>, { signal, onProgress, channel });
  }

  const taking =
    <C extends CommandName>(command: C, field: string) =>
    (subject: unknown, options?: CallOptions) =>
      send(command, { ...options, [field]: subject });

  await engine.call('catalog', {});
  return {
    ...engine,
    plan: taking('plan', 'scenario'),
    search: taking('search', 'scenario'),
    explain: taking('explain', 'scenario'),
    pack: taking('pack', 'scenario'),
    ladder: taking('ladder', 'scenario'),
    sizing: taking('sizing', 'scenario'),
    simulate: taking('simulate', 'scenario'),
    controller: (scenario, options) => Controller.open(full, scenario, options),
    calibrate: taking('calibrate', 'table'),
    predict: taking('predict', 'table'),
    watch: taking('watch', 'scenario'),
    accuracy: (options) => engine.call('accuracy', {}, options),
    import: async (file, { signal, onProgress, channel, name, scenario, ...supplied } = {}) =>
      importFiles(
        engine,
        filesIn(file).map((each) => ({ file: each, ...(name !== undefined && { name }) })),
        { ...supplied, ...(scenario && { scenario: openScenario(scenario) }) },
        { signal, onProgress, channel },
      ),
    export: taking('export', 'scenario'),
  };
}
