import { css, html, nothing, type TemplateResult } from 'lit';
import { formatInteger, formatTokens } from '../../charts/format.ts';
import { argumentLine, launchSpan } from '../../charts/launch-text.ts';
import type { ExportPhase, ExportReport } from '../../engine/types/export.ts';
import type { LayoutRequest } from '../../engine/types/layout.ts';
import '../fields/choice-field.ts';
import { causeOf } from '../fields/problem-words.ts';
import { saveFile } from '../figure/save.ts';
import { exportRequest, shownLaunch, TARGETS, targetOf } from '../launch/launches.ts';
import '../parts/code-block.ts';
import type { Report } from '../state/store.ts';
import { View } from '../view.ts';
import { flagStyles, withFlags } from '../wording/flag-words.ts';
import { glossed, layoutWords } from '../wording/words.ts';

const LAUNCHES_LISTED = 12;

function list(title: string, sentences: string[]): TemplateResult | typeof nothing {
  if (sentences.length === 0) return nothing;
  return html`<h4>${title}</h4><ul>${sentences.map((sentence) => html`<li>${withFlags(sentence)}</li>`)}</ul>`;
}

function change(launch: ExportPhase): string {
  if (!launch.first_step) return '';
  if (launch.first_step === 1) return 'Start';
  return `${launch.reshards ? 'Switch' : 'Relaunch'} after step ${formatInteger(launch.first_step - 1)}`;
}

function degreesOf(pin: LayoutRequest): string {
  if (typeof pin === 'string') return pin;
  const axes: Record<string, unknown> = pin;
  const degrees = ['dp', 'tp', 'pp', 'cp', 'ep'].filter(
    (axis) => axis === 'dp' || Number(axes[axis]) > 1,
  );
  return degrees.map((axis) => `${axis} ${axes[axis] ?? 1}`).join(' · ');
}

/** The plan as flags and files for the reader's own script. */
export default class LaunchView extends View {
  private readonly exported = this.ask('export', () => exportRequest(this.seen));

  static override styles = [
    View.styles,
    flagStyles,
    css`
      .top { align-items: end; margin-bottom: 16px; }
      .top p { margin: 0 0 6px; }
      ol { margin: 0 0 20px; padding: 0; list-style: none; }
      ol button { display: flex; flex-wrap: wrap; place-content: center start; align-items: center; gap: 0 16px; width: 100%; border-width: 0 0 1px 3px;
        border-left-color: transparent; border-radius: 0; text-align: left; }
      ol button[aria-pressed='true'] { border-color: var(--ss-rule); border-left-color: var(--ss-accent); }
      ol b { min-width: 96px; }
      ol .note { margin-left: auto; }
      .parts { display: grid; gap: 0 32px; grid-template-columns: repeat(auto-fit, minmax(min(100%, 340px), 1fr)); }
      ul { margin: 0 0 16px; padding-left: 18px; max-width: 680px; overflow-wrap: anywhere; }
      li + li { margin-top: 4px; }
      ol li + li { margin: 0; }
      .refused { margin-bottom: 16px; padding-left: 12px; border-left: 3px solid var(--ss-warn); }
      details { margin-bottom: 12px; }
      .whole { margin-bottom: 24px; }
    `,
  ];

  /** A change of phase would let go of the layout that the reader chose. */
  private select(launch: number, { phase }: ExportPhase): void {
    this.store.setView(this.store.view.layout ? { launch } : { launch, phase });
  }

  /** The calibration form then asks for this run's time. */
  private take({ phase, layout }: ExportPhase): void {
    this.store.setView({ launched: { phase, layout }, measured_run: undefined });
  }

  private pinnedNote(): TemplateResult | typeof nothing {
    const { pins } = this.store;
    if (pins.length === 0) return nothing;
    return html`<p class="callout">These are the plan’s layouts. In phase ${this.phase + 1}, you can
      ${pins.map(
        (pin, at) => html`${at > 0 ? ' or ' : ''}<button class="link"
          @click=${() => this.store.setView({ layout: pin })}>launch pinned ${degreesOf(pin)}</button>`,
      )}.</p>`;
  }

  private chosenNote(): TemplateResult | typeof nothing {
    if (!this.store.view.layout) return this.pinnedNote();
    const { result, problem } = this.exported;
    const refused = result?.refused.length
      ? 'The layout that you chose is set aside, as said below.'
      : '';
    return html`<p class="callout">${
      problem
        ? `The layout that you chose in the table: ${causeOf(problem)}.`
        : refused || `Phase ${this.phase + 1} launches the layout that you chose in the table.`
    } <button class="link" @click=${() => this.store.setView({ layout: undefined })}
        >Launch the plan’s layout</button></p>`;
  }

  private schedule(launches: ExportPhase[], shown: number): TemplateResult {
    const start = Math.max(
      0,
      Math.min(shown - LAUNCHES_LISTED / 2, launches.length - LAUNCHES_LISTED),
    );
    return html`<ol start=${start + 1} aria-label="Launches">${launches
      .slice(start, start + LAUNCHES_LISTED)
      .map(
        (
          launch,
          at,
        ) => html`<li><button aria-pressed=${start + at === shown} @click=${() => this.select(start + at, launch)}>
        <b>${formatTokens(launch.seq)}</b> <span>${launch.fits ? layoutWords(launch) : 'Nothing fits'}</span>
        <span class="note">${change(launch)}</span></button></li>`,
      )}</ol>`;
  }

  private patch(launch: ExportPhase): TemplateResult {
    return html`<div class="parts" @taken=${() => this.take(launch)} @copy=${() => this.take(launch)}>
      <div>${Object.entries(launch.files).map(
        ([name, text]) => html`<ss-code label=${name} file=${name} .text=${text}></ss-code>`,
      )}</div>
      <div>
        ${list('Before you launch', launch.warnings)} ${list('What the checkpoint needs', launch.checkpoint)}
        <details ?hidden=${launch.remove.length === 0}><summary>Flags to take out of your script</summary>
          <p>${withFlags(launch.remove.join(', '))}</p></details>
        <ss-code ?hidden=${!launch.fits} label="The arguments on one line" .text=${argumentLine(launch)}></ss-code>
      </div>
    </div>`;
  }

  private wholeRun({ scripts, phases }: ExportReport): TemplateResult | typeof nothing {
    const [first] = phases;
    if (!first || Object.keys(scripts).length === 0) return nothing;
    const download = (name: string): void => {
      this.take(first);
      saveFile(name, scripts[name] ?? '');
    };
    return html`<h3>The whole run, in one script</h3>
      <p class="prose">It runs ${phases.length > 1 ? `the ${phases.length} launches in turn` : 'this launch'}
        around your own command, stops at a failure, and resumes when you run it again.</p>
      <div class="row whole">
        <button @click=${() => download('run.sbatch')}>Download run.sbatch, for Slurm</button>
        <button @click=${() => download('run.sh')}>Download run.sh</button>
      </div>`;
  }

  private plan(report: ExportReport): TemplateResult {
    const { phases, refused, warnings } = report;
    const shown = shownLaunch(this.seen, phases);
    const launch = phases[shown] as ExportPhase;
    const refusal = refused.find(({ phase }) => phase === launch.phase) ?? refused[0];
    return html`
      <div class="refused" ?hidden=${!refusal}>
        <h3>This target cannot express the plan, so here is the best plan that it can</h3>
        <p>${glossed(refusal?.text ?? '')}</p>
      </div>
      ${warnings.map((warning) => html`<p class="note">${warning}</p>`)}
      ${this.wholeRun(report)}
      ${phases.length > 1 ? this.schedule(phases, shown) : nothing}
      <h3>Launch ${shown + 1} of ${phases.length}${launch.fits ? `: ${launchSpan(launch)}` : ''}</h3>
      ${this.patch(launch)}`;
  }

  protected draw({ plan }: Report): TemplateResult {
    if (!plan.capabilities.real_job) {
      return html`<p class="prose">The teaching formula describes no real job, so it has no flags.</p>
        <button @click=${() => this.store.replace({ version: 1 })}>Plan a real run</button>`;
    }
    const unlaunchable = this.store.view.layout && this.exported.problem;
    const version = this.exported.result?.target_version;
    return html`<div class="row top">
        <ss-choice label="Launch with" .value=${targetOf(this.seen)} .options=${TARGETS}
          @change=${({ detail }: CustomEvent) => this.store.setView({ target: detail })}></ss-choice>
        <p class="note">A patch to your own script${version ? `, checked against ${version}` : ''}.</p>
      </div>
      ${this.chosenNote()}
      ${unlaunchable ? nothing : this.exported.show((report) => (this.exported.problem ? nothing : this.plan(report)))}`;
  }
}
