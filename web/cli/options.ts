import { Command, InvalidArgumentError, Option } from 'commander';

/** Numbers stay text, so that the engine reads "128k" here as it does everywhere. */
export interface WorkloadOptions extends PlainOption {
  seq?: string;
  phase?: string;
}

export function wholeNumber(min: number, max: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
    throw new InvalidArgumentError(`It must be a whole number from ${min} to ${max}.`);
  };
}

export const phaseIndex: (text: string) => number = wholeNumber(0, 1_000_000);

export function jsonOption(): Option {
  return new Option('--json', 'print JSON');
}

export function requireFitOption(): Option {
  return new Option('--require-fit', 'exit with status 3 where the run cannot complete');
}

export interface PlainOption {
  plain?: boolean | undefined;
}

export function plainOption(): Option {
  return new Option(
    '--plain',
    'only layouts that use every node, keep the batch and have round degrees',
  );
}

export function phaseOption(): Option {
  return new Option('--phase <index>', 'a phase, counted from 0, with its own GPUs and batch');
}

export function scenarioCommand(name: string, description: string): Command {
  return new Command(name)
    .description(description)
    .argument('<scenario>', 'a JSON file, - for standard input, or a link');
}

/** A command on one workload of a scenario. */
export function workloadCommand(name: string, description: string): Command {
  return scenarioCommand(name, description)
    .option('--seq <tokens>', "a sequence length, on the scenario's top-level GPUs and batch")
    .addOption(phaseOption().conflicts('seq'))
    .addOption(plainOption());
}

export interface ViewOptions {
  phase?: number;
  layout?: string[];
}

export const append = (value: string, earlier: string[] = []): string[] => [...earlier, value];

/** The choices of a reader that a command can make, over those that a link holds. */
export function withViewOptions(command: Command): Command {
  return command
    .addOption(phaseOption().argParser(phaseIndex))
    .option('--layout <axes>', "in place of the plan's; give it twice to compare two", append);
}
