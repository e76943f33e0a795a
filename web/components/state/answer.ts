import { html, nothing, type ReactiveController, type TemplateResult } from 'lit';
import type { OnProgress, RequestOf, ResultOf } from '../../engine/engine.ts';
import type { CommandName } from '../../engine/types/commands.ts';
import { progressLine } from '../frame/progress-line.ts';
import { retryButton } from '../frame/retry.ts';
import type { View } from '../view.ts';
import { type Asked, askedBy, sameRequest } from './asked.ts';
import { Latest } from './latest.ts';

export interface Work {
  signal: AbortSignal;
  onProgress: OnProgress;
}

export type Question<Name extends CommandName> = () => RequestOf<Name> | undefined;

export type Answer<Name extends CommandName> = StandingAnswer<RequestOf<Name>, ResultOf<Name>>;

/** The answer to a view's standing question, which is asked again whenever the request changes. */
export class StandingAnswer<Request, Result> extends Latest<Result> implements ReactiveController {
  protected asked: Asked | undefined;
  private readonly question: () => Request | undefined;
  private readonly work: (request: Request, work: Work) => Promise<Result>;

  constructor(
    view: View,
    question: () => Request | undefined,
    work: (request: Request, work: Work) => Promise<Result>,
  ) {
    super(() => view.requestUpdate());
    this.question = question;
    this.work = work;
    view.addController(this);
  }

  hostUpdate(): void {
    const request = this.question();
    if (!request) {
      this.asked = undefined;
      return;
    }
    const asked = askedBy(request);
    if (sameRequest(this.asked, asked)) return;
    this.asked = asked;
    this.ask((signal, onProgress) => this.work(request, { signal, onProgress }));
  }

  /** A view that comes back asks again. */
  hostDisconnected(): void {
    if (!this.pending) return;
    this.cancel();
    this.asked = undefined;
  }

  /** What a cancel has left on the page. */
  protected get loss(): string {
    return this.result === undefined ? '' : ', so this is out of date';
  }

  protected status(): unknown {
    if (this.slow || this.cancelled) return progressLine(this, this.loss);
    const waits = this.result === undefined && !this.problem;
    return waits ? html`<p class="note" role="status">Working…</p>` : nothing;
  }

  /** Draws the last good result, under the progress or the problem if there is one. */
  show(draw: (result: Result) => unknown): TemplateResult | typeof nothing {
    if (!this.asked) return nothing;
    const { problem, result } = this;
    return html`${this.status()}${problem ? html`<p class="problem" role="alert">${problem.message} ${retryButton(problem)}</p>` : nothing}${
      result === undefined ? nothing : draw(result)
    }`;
  }
}
