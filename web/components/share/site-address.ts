const LOOPBACK =
  /^(?:(?:.+\.)?localhost\.?|127(?:\.\d+){3}|0\.0\.0\.0|\[::1?\]|\[::ffff:7f\w\w:\w+\])$/;

/** Where offline.html keeps the rest of the site. */
export const ARCHIVE = 'script#site-archive';

/** Whether this page is an offline file, with no site beside it. */
export function isOfflineCopy(): boolean {
  return document.querySelector(ARCHIVE) !== null;
}

/** Whether this page's address means something else, or nothing, on anyone else's computer. */
export function isOnThisComputer(): boolean {
  const { protocol, hostname } = location;
  return !protocol.startsWith('http') || LOOPBACK.test(hostname);
}

/** The folder that this page is served from, with its closing slash. */
export function servedFolder(): string {
  return new URL('.', location.href).href;
}

/** A folder as an author types it, or the address of a page in it, ready for a file's name. */
export function asFolder(typed: string): string {
  const path = typed
    .trim()
    .replace(/[?#].*/s, '')
    .replace(/(^|\/)(?:index\.html|embed\.(?:html|js))$/, '$1');
  return path === '' || path.endsWith('/') ? path : `${path}/`;
}
