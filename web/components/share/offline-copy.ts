import { strToU8, type Unzipped, unzipSync, zipSync } from 'fflate';
import { ARCHIVE, isOfflineCopy } from './site-address.ts';

// offline.html is the explorer in one file. It carries the rest of the site as a zip, from which it
// takes its engine, so that even a copy with no network can hand out the folder to upload.

const FILE_NAME = 'offline.html';

/** The site's files by path, or only those that `wanted` matches. */
export function archivedFiles(page: Document, wanted = /./): Unzipped {
  const zip = strToU8(atob(page.querySelector(ARCHIVE)?.textContent ?? ''), true);
  return unzipSync(zip, { filter: ({ name }) => wanted.test(name) });
}

async function offlinePage(): Promise<Document> {
  if (isOfflineCopy()) return document.cloneNode(true) as Document;
  const text = await fetch(FILE_NAME).then(
    (response) => response.text(),
    () => '',
  );
  const page = new DOMParser().parseFromString(text, 'text/html');
  if (!page.querySelector(ARCHIVE)) throw new Error(`${FILE_NAME} did not load from this site.`);
  return page;
}

function textOf(page: Document, fragment: string): string {
  const element = page.querySelector('shard-shift');
  element?.removeAttribute('data-state');
  element?.setAttribute('data-saved', fragment);
  return `<!doctype html>\n${page.documentElement.outerHTML}\n`;
}

/** The one file, which opens at a link's fragment. */
export async function offlineFile(fragment: string): Promise<Blob> {
  return new Blob([textOf(await offlinePage(), fragment)], { type: 'text/html' });
}

/** A zip that holds the whole site in one folder, and no scenario. */
export async function uploadFolder(name: string): Promise<Blob> {
  const page = await offlinePage();
  const files = { ...archivedFiles(page), [FILE_NAME]: strToU8(textOf(page, '')) };
  const zip = zipSync({ [name]: files }, { level: 1 }) as Uint8Array<ArrayBuffer>;
  return new Blob([zip], { type: 'application/zip' });
}
