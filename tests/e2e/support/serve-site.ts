import { siteFolder } from '../../../web/cli/paths.ts';
import { listen, staticFiles } from '../../../web/cli/static-server.ts';

/** Serves the built site on a free port, which becomes every test's base URL. */
export default async function serveSite() {
  const server = await listen(staticFiles(siteFolder), 0);
  process.env.SHARDSHIFT_SITE_URL = server.url;
  return server.close;
}
