import { html, nothing, type TemplateResult } from 'lit';
import { lossMapChart, type MapPicture, mapChart, throughputMapChart } from '../../charts/map.ts';
import type { MapAxis } from '../../engine/types/map.ts';
import type { Scenario } from '../../engine/types/scenario.ts';
import { ChartView } from '../figure/chart-view.ts';
import { LongAnswer } from '../figure/long-answer.ts';
import { type MapQuestion, searchMap } from '../figure/map-search.ts';
import { problemOf } from '../latest.ts';
import type { ViewState } from '../store.ts';

const AXES: { value: MapAxis; label: string }[] = [
  { value: 'gpus', label: 'GPUs' },
  { value: 'inter_node_gbit_per_gpu', label: 'Network speed' },
  { value: 'memory_gib', label: 'Memory' },
  { value: 'batch_tokens', label: 'Batch' },
];

const MODES = [
  { value: 'layout', label: 'Best layout' },
  { value: 'throughput', label: 'Throughput' },
  { value: 'loss', label: 'Loss from holding a layout' },
] as const;

export default class MapView extends ChartView {
  private readonly picture = new LongAnswer<MapQuestion & { scenario: Scenario }, MapPicture>(
    this,
    () => ({
      scenario: this.report.scenario,
      costModel: this.report.plan.cost_model,
      axis: this.chosen('map_axis', this.axes),
      ...(this.chosen('map_mode', MODES) === 'loss' && {
        pinned: this.store.pins[0] ?? this.layout,
      }),
    }),
    (question, work) => searchMap(this.store.engine, question, work),
  );

  /** What the reader had before opening a cell, and the scenario that the cell made of it. */
  private opened: { scenario: Scenario; view: ViewState; into: Scenario } | undefined;
  private problem: string | undefined;

  /** The teaching model has no batch to vary. */
  private get axes(): typeof AXES {
    return this.report.plan.cost_model === 'teaching' ? AXES.slice(0, -1) : AXES;
  }

  private async open({ axis, seqs, values }: MapPicture['grid'], cell: number): Promise<void> {
    const { store } = this;
    const place = {
      axis,
      seq: seqs[cell % seqs.length],
      value: values[Math.floor(cell / seqs.length)],
    };
    const before =
      this.opened?.into === store.scenario
        ? this.opened
        : { scenario: store.scenario, view: store.view };
    try {
      const { scenario, phase } = await store.engine.call('map_cell', {
        scenario: this.report.scenario,
        ...place,
      });
      this.opened = { ...before, into: scenario };
      this.problem = undefined;
      store.replace(scenario, { ...store.view, phase, layout: undefined, moment: undefined });
    } catch (error) {
      this.problem = problemOf(error).message;
      this.requestUpdate();
    }
  }

  private drawMap(picture: MapPicture): TemplateResult {
    const mode = this.chosen('map_mode', MODES);
    const losing = mode === 'loss' && picture.map.pinned_loss !== undefined;
    const chart = losing ? lossMapChart : mode === 'throughput' ? throughputMapChart : mapChart;
    const held =
      this.store.pins.length > 0 ? 'the first pinned layout' : 'the selected phase’s layout';
    const caption = `Each cell is a full search, and dp takes the GPUs that the named degrees leave. ${
      losing ? `It holds ${held}. ` : ''
    }Choose a cell to open it.`;
    return this.figure(chart, picture, {
      caption,
      onSelect: (cell) => this.open(picture.grid, cell),
    });
  }

  protected draw(): TemplateResult {
    const { opened, store } = this;
    const back =
      opened?.into === store.scenario && (() => store.replace(opened.scenario, opened.view));
    return html`<div class="fields">
        ${this.choice('map_axis', 'Sequence length against', this.axes)}
        ${this.choice('map_mode', 'Colour by', MODES)}
      </div>
      ${this.picture.show((picture) => this.drawMap(picture))}
      ${this.problem && html`<p class="problem" role="alert">${this.problem}</p>`}
      ${
        back
          ? html`<p class="note" role="status">The page now shows that cell.
        <button class="link" @click=${back}>Back to your scenario</button></p>`
          : nothing
      }`;
  }
}
