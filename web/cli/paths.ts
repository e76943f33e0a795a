import { fileURLToPath } from 'node:url';

export const siteFolder: string = fileURLToPath(new URL('../../dist/site', import.meta.url));
