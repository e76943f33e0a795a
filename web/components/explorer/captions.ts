import { html } from 'lit';
import { term } from '../wording/term.ts';

export const lead = html`A language model trains on many GPUs at once. Longer
  ${term('seq', 'sequences')} of text fill each GPU’s memory, until the job must be split another way.`;

/** The key to a layout's label, which the figure above it is the first to use. */
export const degreesCaption = html`<p class="note degrees">${term('activations', 'Activations')} are what a GPU must remember
  of the text that it is learning from. A ${term('layout')} splits the job by
  <span class="dp">${term('dp', 'data')} (dp)</span>, by <span class="tp">${term('tp', 'tensor')} (tp)</span> and by
  <span class="pp">${term('pp', 'pipeline stage')} (pp)</span>. Each number is a ${term('degree')}: how many ways
  that split goes. So dp\u00a032\u00a0·\u00a0tp\u00a02 is 32 copies of the model, each cut across 2\u00a0GPUs.
  These figures come from the ${term('teaching', 'teaching formula')}, and are of no real job.</p>`;

export const teachingCaveats = html`<div class="sides caveats">
  <p class="note"><b>This gain is no prediction.</b> By the teaching formula a ${term('step')} costs the same whatever
    it holds, so speed simply follows the number of copies. Real training fixes the tokens in a
    step, so its gain depends on the model and the cluster, and is often smaller.</p>
  <p class="note"><b>Real pipelines save less memory.</b> The teaching formula divides ${term('activations')} among
    the stages, but a real first stage holds several ${term('micro_batch', 'micro-batches')} at once. Real long-context jobs cut
    up the sequence instead: <span class="cp">${term('cp', 'context parallelism')} (cp)</span>.</p>
</div>`;

export const throughputCaption = html`<p class="note caption">${term('adaptive', 'Adaptive')} changes
  layout as it goes. ${term('static_small', 'Static-small')} keeps the first ${term('phase')}’s best, and
  ${term('static_robust', 'static-robust')} keeps the best that fits every phase.</p>`;

export const morphCaption = html`<p class="note caption">Each column is one layout, and each number in it a
  ${term('degree')}: ${term('dp')} copies of the model, each shared among the GPUs below it. Choose a column
  to look into that phase.</p>`;
