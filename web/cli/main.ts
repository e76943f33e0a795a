#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { EngineError, EngineFailure, messageOf } from '../engine/errors.ts';
import { commands } from './commands/index.ts';
import { warn } from './output.ts';

const badInputStatus = 2;

function buildProgram(): Command {
  const program = new Command('shardshift')
    .description(manifest.description)
    .version(manifest.version)
    .addHelpText(
      'after',
      `\nA scenario is a JSON file, - for standard input, or a link. To try one:\n` +
        `  echo '{"version": 1, "cost_model": "teaching"}' | shardshift plan -`,
    )
    .configureOutput({ outputError: (message) => warn(message.replace(/^error: /, '')) })
    .exitOverride();
  for (const command of commands) program.addCommand(command.copyInheritedSettings(program));
  return program;
}

function report(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : badInputStatus;
  warn(messageOf(error));
  return error instanceof EngineError && !(error instanceof EngineFailure) ? badInputStatus : 1;
}

// A reader that has had enough, such as `head`, closes the pipe. That is no failure.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  process.exit(error.code === 'EPIPE' ? 0 : report(error));
});

try {
  await buildProgram().parseAsync();
} catch (error) {
  // Not process.exit, which would cut off output that is still on its way down a pipe.
  process.exitCode = report(error);
}
