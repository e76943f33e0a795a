import { breakevenChart } from '../../charts/breakeven.ts';
import { ChartView } from '../figure/chart-view.ts';

export default class BreakevenView extends ChartView {
  private readonly curve = this.ask('switch_curve', () => ({ scenario: this.report.scenario }));

  protected draw(): unknown {
    return this.curve.show((curve) => {
      const onSelect = (index: number): void => {
        const seconds = Number(curve.points[index].switch_seconds.toPrecision(3));
        this.store.patch({ switch: { method: 'fixed', seconds } });
      };
      const caption = curve.points.length > 1 ? 'Choose a point to plan with that cost.' : '';
      return this.figure(breakevenChart, curve, { onSelect, caption });
    });
  }
}
