import { html, nothing } from 'lit';
import { StandingAnswer, type Work } from '../state/answer.ts';
import { type Asked, sameRequest } from '../state/asked.ts';
import type { View } from '../view.ts';

interface DraftedWork<Result> extends Work {
  /** Shows a rough result while the work goes on. */
  onDraft(draft: Result): void;
}

/** An answer that is often slow. It keeps a line free for its progress, and may come in drafts. */
export class LongAnswer<Request, Result> extends StandingAnswer<Request, Result> {
  /** The question of which the result is only a draft. */
  private drafted: Asked | undefined;

  constructor(
    view: View,
    question: () => Request | undefined,
    work: (request: Request, work: DraftedWork<Result>) => Promise<Result>,
  ) {
    super(view, question, async (request, { signal, onProgress }) => {
      const { asked } = this;
      const onDraft = (draft: Result): void => {
        if (signal.aborted) return;
        this.result = draft;
        this.drafted = asked;
        view.requestUpdate();
      };
      const result = await work(request, { signal, onProgress, onDraft });
      this.drafted = undefined;
      return result;
    });
  }

  protected override get loss(): string {
    return sameRequest(this.drafted, this.asked) ? ', so this picture is still coarse' : super.loss;
  }

  protected override status(): unknown {
    return html`<div class="status" data-pending=${this.pending || nothing}>${super.status()}</div>`;
  }
}
