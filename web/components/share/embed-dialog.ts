import { css, html, nothing, type TemplateResult } from 'lit';
import { keyed } from 'lit/directives/keyed.js';
import type { Engine } from '../../engine/engine.ts';
import { messageOf } from '../../engine/errors.ts';
import { define } from '../define.ts';
import { applies, hasOnePhase } from '../fields/controls.ts';
import { saveFile } from '../figure/save.ts';
import { toPng } from '../figure/save-picture.ts';
import { progressLine } from '../frame/progress-line.ts';
import { Latest } from '../state/latest.ts';
import { linkOf, seenIn } from '../state/source.ts';
import type { Report, Store } from '../state/store.ts';
import { Dialog } from './dialog.ts';
import { type Choices, settingsOf, titleOf } from './embed-choices.ts';
import { checkbox, figureForm, formStyles, textInput } from './embed-form.ts';
import { drawStills, type Still, type Stills } from './picture.ts';
import { asFolder, isOfflineCopy, isOnThisComputer, servedFolder } from './site-address.ts';
import { type Form, type Settings, snippets } from './snippets.ts';

const FORM_NOTES: Record<Form, string> = {
  Element: 'For a page that may run scripts. A feed reader shows the picture that it holds.',
  Iframe: 'Its script fits the height to the figure. It cannot join a group.',
  Image: 'For a platform that allows no script: a picture that leads to the live page.',
  Markdown: 'For a README or a forum: a picture that leads to the live page.',
};

/** What the author's choices come to. The snippet waits for its picture. */
interface Outcome {
  preview: unknown;
  snippet?: string;
  stills?: Stills;
}

function leftOut({ picture, unpictured }: Stills): string {
  if (unpictured.length === 0) return '';
  const names = new Intl.ListFormat('en').format(unpictured.map((label) => `“${label}”`));
  const instead = picture
    ? 'The picture shows only the other views.'
    : 'Where no script runs, a link stands in.';
  return `There is no picture of ${names}. ${instead}`;
}

/** Until the author ticks a view, it is the chart of the page's first screen. */
const FIRST_VIEWS = {
  switching: ['throughput'],
  onePhase: ['ladder'],
  documents: ['packing'],
  log: ['watch'],
};
/** Likewise for the controls. A log's GPUs are a fact, and not the reader's to move. */
const FIRST_CONTROLS = { plan: { gpus: {} }, log: {} };

function firstViews(store: Store): string[] {
  if (store.view.log) return FIRST_VIEWS.log;
  if (applies('tail', store)) return FIRST_VIEWS.documents;
  return hasOnePhase(store) ? FIRST_VIEWS.onePhase : FIRST_VIEWS.switching;
}

/** They outlast the dialog, since a post's second figure wants the first one's folder and group. */
let choices: Choices = {
  views: FIRST_VIEWS.switching,
  controls: FIRST_CONTROLS.plan,
  theme: 'auto',
  group: '',
  form: 'Element',
  folder: undefined,
  pictureFolder: undefined,
  pictureSize: 'phone',
};

/** Makes a figure of the scenario, shows it as a reader would get it, and writes its snippet. */
export default class EmbedDialog extends Dialog {
  protected readonly heading = 'Embed in a post';
  private readonly picture = new Latest<Stills>(() => this.requestUpdate());
  private pictured: string | undefined;
  /** An address that the author typed, which holds for that picture alone. */
  private typedAddress: { fileName: string; address: string } | undefined;
  private frameHeight = 480;
  private readonly previewSize = new ResizeObserver(([entry]) => {
    this.frameHeight = Math.ceil(entry?.contentRect.height ?? 0) || this.frameHeight;
    requestAnimationFrame(() => this.requestUpdate());
  });

  static override styles = [
    Dialog.styles,
    formStyles,
    css`
      dialog { width: 1120px; height: 900px; }
      .columns { display: grid; gap: 20px 32px; grid-template-columns: 340px minmax(0, 1fr); }
      .preview { position: relative; height: clamp(280px, 100dvh - 450px, 450px); overflow: auto;
        border: 1px solid var(--ss-rule); border-radius: 6px; background: var(--ss-wash); }
      .preview img { display: block; max-width: 100%; margin: auto; }
      .preview > p { margin: 14px 16px; }
      .row { gap: 6px; }
      .forms { margin: 16px 0 6px; }
      textarea { display: block; margin-bottom: 8px; white-space: pre; resize: vertical; }
      .files { margin-top: 10px; }
      .files .labelled, .files .row { margin: 4px 0 8px 20px; }
      @media (width < 860px) { .columns { grid-template-columns: minmax(0, 1fr); } }
    `,
  ];

  private readonly choose = (changes: Partial<Choices>): void => {
    choices = { ...choices, ...changes };
    this.forgetOutcome();
  };

  override connectedCallback(): void {
    super.connectedCallback();
    if (Object.values(FIRST_VIEWS).includes(choices.views))
      choices = { ...choices, views: firstViews(this.store) };
    if (Object.values(FIRST_CONTROLS).includes(choices.controls))
      choices = { ...choices, controls: FIRST_CONTROLS[this.store.view.log ? 'log' : 'plan'] };
    if (isOfflineCopy()) this.useFolder();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.previewSize.disconnect();
  }

  private useFolder(): void {
    choices = { ...choices, folder: choices.folder ?? `${this.folderName}/` };
  }

  protected override async saveFolder(): Promise<string> {
    const saved = await super.saveFolder();
    this.useFolder();
    return `${saved} The snippet points there. It runs from any web server, but not from a file.`;
  }

  private askForPicture(report: Report, fragment: string): void {
    const { store } = this;
    const { views, pictureSize: size } = choices;
    const theme = choices.theme === 'dark' ? 'dark' : 'light';
    const question = JSON.stringify([fragment, views, theme, size]);
    if (question === this.pictured) return;
    this.pictured = question;
    const seen = seenIn(store, report);
    this.picture.ask((signal, onProgress) => {
      const call: Engine['call'] = (command, request) =>
        store.engine.call(command, request, { signal, onProgress });
      return drawStills(views, seen, call, { theme, size });
    });
  }

  /** Undefined keeps it inside the snippet, which Markdown renderers refuse. */
  private pictureAddress({ fileName }: Still): string | undefined {
    const folder = choices.pictureFolder ?? (choices.form === 'Markdown' ? '' : undefined);
    if (folder === undefined) return undefined;
    return this.typedAddress?.fileName === fileName ? this.typedAddress.address : folder + fileName;
  }

  private async savePicture({ fileName, svg }: Still): Promise<string> {
    saveFile(fileName, await toPng(svg));
    choices = { ...choices, pictureFolder: choices.pictureFolder ?? '' };
    return `Upload ${fileName} with your post. The snippet points there.`;
  }

  private folderChoice(): TemplateResult {
    const { choose } = this;
    const { folder } = choices;
    const own = checkbox(
      'Use a copy beside my post, which never changes',
      folder !== undefined,
      (checked) => choose({ folder: checked ? `${this.folderName}/` : undefined }),
    );
    const place = html`<label class="labelled">The folder’s address, from the post
        ${textInput('The folder’s address', folder, (typed) => choose({ folder: typed }))}</label>
      ${isOnThisComputer() ? nothing : this.folderButton()}`;
    return html`${isOfflineCopy() ? nothing : own} ${folder === undefined ? nothing : place}`;
  }

  private pictureChoice(picture: Still): TemplateResult {
    const { choose } = this;
    const address = this.pictureAddress(picture);
    const wide = checkbox(
      'Lay the picture out wide, which a phone shows too small to read',
      choices.pictureSize === 'wide',
      (checked) => choose({ pictureSize: checked ? 'wide' : 'phone' }),
    );
    const own = checkbox(
      'Keep the picture in a file of its own',
      address !== undefined,
      (checked) => choose({ pictureFolder: checked ? '' : undefined }),
    );
    const move = (typed: string): void => {
      this.typedAddress = { fileName: picture.fileName, address: typed };
      choose({ pictureFolder: typed.trim().replace(/[^/]*$/, '') });
    };
    const place = html`<label class="labelled">The picture’s address, from the post
      ${textInput('The picture’s address', address, move)}</label>`;
    return html`${wide} ${choices.form === 'Markdown' ? nothing : own}
      ${address === undefined ? nothing : place}`;
  }

  private livePreview({ view, controls, theme }: Settings, fragment: string): unknown {
    const measure = (event: Event): void => {
      // The explorer's own listeners would take it for theirs.
      event.stopPropagation();
      this.previewSize.observe(event.currentTarget as Element);
    };
    // New controls start afresh, so that the preview is what a reader first sees.
    return keyed(
      controls,
      html`<shard-shift scenario=${fragment} view=${view} controls=${controls} theme=${theme}
        site=${location.href} @shard-shift-change=${measure}><p class="note">Loading…</p></shard-shift>`,
    );
  }

  /** It throws where the choices make no figure. */
  private figure(report: Report): Outcome {
    const settings = settingsOf(choices, this.store);
    const fragment = linkOf(this.store, '').slice(1);
    const { form, folder } = choices;
    const embedding = {
      folder: folder === undefined ? servedFolder() : asFolder(folder),
      fragment,
      settings,
      title: titleOf(choices),
      frameHeight: this.frameHeight,
    };
    const live = this.livePreview(settings, fragment);
    if (form === 'Iframe') return { preview: live, snippet: snippets.Iframe(embedding) };

    this.askForPicture(report, fragment);
    const { result, pending, cancelled, problem } = this.picture;
    if (problem && !pending) throw new Error(problem.message);
    const picture = result?.picture;
    const still = picture
      ? html`<img src=${picture.dataUrl} width=${picture.width} alt=${picture.description}>`
      : result &&
        html`<p><a href=${linkOf(this.store, location.href)} target="_blank">${embedding.title}</a></p>`;
    const preview = form === 'Element' ? live : still;
    if (!result || pending || cancelled) return { preview };
    const placed = picture && {
      ...picture,
      source: this.pictureAddress(picture)?.trim() || picture.dataUrl,
    };
    return { preview, stills: result, snippet: snippets[form]({ ...embedding, picture: placed }) };
  }

  private figureOrProblem(report: Report): Outcome {
    try {
      return this.figure(report);
    } catch (error) {
      return { preview: html`<p class="problem" role="alert">${messageOf(error)}</p>` };
    }
  }

  protected draw(report: Report): TemplateResult {
    const { store, choose } = this;
    const { preview, snippet, stills } = this.figureOrProblem(report);
    const picture = stills?.picture;
    const formButton = (form: Form): TemplateResult =>
      html`<button aria-pressed=${form === choices.form} @click=${() => choose({ form })}>${form}</button>`;
    return html`<div class="columns">
      <div>${figureForm({ store, choices, choose })}</div>
      <div>
        <section class="preview" aria-label="Preview" tabindex="0">${preview}</section>
        <div class="row forms" role="group" aria-label="Form of the snippet">
          ${(Object.keys(snippets) as Form[]).map(formButton)}
        </div>
        <p class="note">${FORM_NOTES[choices.form]} <b role="status">${stills && leftOut(stills)}</b></p>
        <textarea id="text" class="code" rows="4" readonly aria-label="Snippet"
          placeholder=${this.picture.pending ? 'Drawing its picture…' : nothing} .value=${snippet ?? ''}></textarea>
        <div class="row">
          <button class="primary" ?disabled=${!snippet} @click=${this.copy}>Copy snippet</button>
          <button ?hidden=${choices.form === 'Iframe'} ?disabled=${!picture}
            @click=${() => picture && this.attempt('picture', () => this.savePicture(picture))}>Download the picture</button>
          ${this.outcomeOf('copy')} ${this.outcomeOf('picture')}
          ${progressLine(this.picture, ', so there is no snippet yet')}
        </div>
        ${this.localWarning('Upload Shardshift’s folder beside your post, and the figure needs no other host.')}
        <div class="files">${this.folderChoice()} ${picture && this.pictureChoice(picture)}</div>
      </div>
    </div>`;
  }
}

define('ss-embed-dialog', EmbedDialog);
