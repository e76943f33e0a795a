import { existsSync } from 'node:fs';
import { Command, InvalidArgumentError } from 'commander';
import { badInput } from '../../engine/errors.ts';
import { print } from '../output.ts';
import { siteFolder } from '../paths.ts';
import { listen, type RunningServer, staticFiles } from '../static-server.ts';

export const defaultPort = 4173;

function parsePort(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new InvalidArgumentError('It must be a whole number from 0 to 65535.');
}

async function start(port: number | undefined): Promise<RunningServer> {
  const site = staticFiles(siteFolder);
  if (port === undefined) return listen(site, defaultPort).catch(() => listen(site, 0));
  return listen(site, port).catch(({ code }: NodeJS.ErrnoException) => {
    const cause = code === 'EADDRINUSE' ? 'is in use' : `cannot be opened (${code})`;
    throw badInput('port', `${port} ${cause}`);
  });
}

export const serve: Command = new Command('serve')
  .description('serve the explorer on this machine, and print its URL')
  .option('--port <number>', `0 for any free port (default: ${defaultPort} if free)`, parsePort)
  .action(async ({ port }: { port?: number }) => {
    if (!existsSync(siteFolder)) throw new Error('The site is not built. Run npm run build.');
    print((await start(port)).url);
  });
