import { badInput, type EngineError } from './errors.ts';
import { decodeText } from './text.ts';

const publicHub = 'https://huggingface.co';
const patienceMs = 20_000;
const part = '[A-Za-z0-9][\\w.-]{0,95}';
const bareName = new RegExp(`^${part}(?:/${part})?$`);
const pageAddress = new RegExp(
  `^(?:https?://)?(?:www\\.)?(?:huggingface|hf)\\.co/(${part}/${part})(?:[/?#]\\S*)?$`,
);

/** The model that the text names, as "owner/model" or as the address of its page. */
export function hubName(text: string): string | undefined {
  const typed = text.trim();
  const name = pageAddress.exec(typed)?.[1] ?? bareName.exec(typed)?.[0];
  // A lone number is a length, not a model.
  return name && /^\D|\//.test(name) ? name : undefined;
}

/** The Hub answers 401 both for a gated model and for one that does not exist. */
function refusal(name: string, { status, headers }: Response): EngineError {
  const code = headers.get('x-error-code');
  const yourself = 'download its config.json, and import that file';
  if (code === 'GatedRepo' || status === 403) {
    return badInput(name, `this model is gated. Accept its terms on the Hub, ${yourself}.`);
  }
  if (code === 'EntryNotFound') return badInput(name, 'this model has no config.json.');
  if (code === 'RepoNotFound' || status === 404) {
    return badInput(name, 'the Hub has no public model of this name. Write it as owner/model.');
  }
  if (status === 401) {
    return badInput(
      name,
      `this model is gated, private or missing. If you can see it, ${yourself}.`,
    );
  }
  return badInput(name, `the Hub answered with status ${status}. Try again, or ${yourself}.`);
}

/** The text of a model's config.json. The request carries no cookie and no token. */
export async function fetchHubConfig(name: string, hub = publicHub): Promise<string> {
  const address = `${hub.replace(/\/$/, '')}/${name}/resolve/main/config.json`;
  const unreachable = (): never => {
    throw badInput(
      name,
      'the Hub could not be reached. Download its config.json, and import that file.',
    );
  };
  const response = await fetch(address, {
    credentials: 'omit',
    referrerPolicy: 'no-referrer',
    signal: AbortSignal.timeout(patienceMs),
  }).catch(unreachable);
  if (!response.ok) throw refusal(name, response);
  return decodeText(await response.arrayBuffer().catch(unreachable));
}
