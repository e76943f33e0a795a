import { guard } from 'lit/directives/guard.js';
import { GAIN_TITLE } from '../../charts/packing/gain.ts';
import { STRATEGY_NAMES } from '../../charts/packing/words.ts';
import { noDocumentsPanel } from '../../charts/scenes/packing.ts';
import { type GainRequest, gainPanel, gainRequest } from '../../charts/scenes/packing-gain.ts';
import type { PackCurve, PackCurvePoint, PackReport } from '../../engine/types/pack.ts';
import { LongAnswer } from '../figure/long-answer.ts';
import { documentsOf } from '../packing/documents.ts';
import { PackView } from '../packing/pack-view.ts';
import { withValue } from '../state/paths.ts';
import { same } from '../state/rebase.ts';

function pointOf({ documents, gain, gain_over_packed, strategies }: PackReport): PackCurvePoint {
  const speeds = STRATEGY_NAMES.map((name) => {
    const result = strategies[name];
    return [name, result?.fits ? result.tokens_per_s : null];
  });
  return {
    sigma: documents.sigma,
    gain,
    gain_over_packed,
    tokens_per_s: Object.fromEntries(speeds),
  };
}

/** The gain against the tail. A new tail moves only the marker, so the curve is not made again. */
export default class PackingGainView extends PackView {
  private asked: GainRequest | undefined;

  private readonly curve = new LongAnswer(
    this,
    () => this.requestForAnyTail(),
    (request, { signal, onProgress }): Promise<PackCurve> =>
      this.store.engine.call('pack_curve', request, { signal, onProgress }),
  );

  private requestForAnyTail(): GainRequest | undefined {
    const request = gainRequest(this.seen);
    if (!request) return undefined;
    const { scenario, phase } = request;
    const documents = { ...documentsOf(scenario.phases?.[phase]), sigma: 0 };
    const level = { phase, scenario: withValue(scenario, `phases[${phase}].documents`, documents) };
    if (!same(this.asked, level)) this.asked = level;
    return this.asked;
  }

  private figure(curve: PackCurve, marked: PackReport): unknown {
    const onSelect = (index: number): void => {
      this.store.set(`phases[${curve.phase}].documents.sigma`, curve.points[index].sigma);
      this.store.endEdit();
    };
    const panel = gainPanel(this.seen, { ...curve, current: pointOf(marked) });
    const caption = curve.points.some(({ gain }) => gain)
      ? 'Choose a point to plan with that tail.'
      : '';
    return this.panel(panel, { onSelect, caption });
  }

  protected draw(): unknown {
    if (!gainRequest(this.seen)) {
      return this.panel(noDocumentsPanel(this.seen, 'packing-gain', GAIN_TITLE));
    }
    const marked = this.packed.result;
    return this.curve.show(
      (curve) => marked && guard([curve, marked, this.theme], () => this.figure(curve, marked)),
    );
  }
}
