import { existsSync } from 'node:fs';
import { Command } from 'commander';
import { badInput } from '../../engine/errors.ts';
import { wholeNumber } from '../options.ts';
import { print } from '../output.ts';
import { siteFolder } from '../paths.ts';
import { listen, type RunningServer, staticFiles } from '../static-server.ts';

export const defaultPort = 4173;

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
  .option(
    '--port <number>',
    `0 for any free port (default: ${defaultPort} if free)`,
    wholeNumber(0, 65_535),
  )
  .action(async ({ port }: { port?: number }) => {
    if (!existsSync(siteFolder)) throw new Error('The site is not built. Run npm run build.');
    print((await start(port)).url);
  });
