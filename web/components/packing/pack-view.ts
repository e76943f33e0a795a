import { type PackingRequest, packingRequest } from '../../charts/scenes/packing.ts';
import type { Scenario } from '../../engine/types/scenario.ts';
import { ChartView } from '../figure/chart-view.ts';
import { StandingAnswer } from '../state/answer.ts';
import type { Change } from '../state/store.ts';
import { sharedPack } from './shared-pack.ts';

/** A view of the engine's `pack`. Under a drag of the tail, it does not wait for the plan. */
export abstract class PackView extends ChartView {
  private dragged: Scenario | undefined;

  protected readonly packed = new StandingAnswer(
    this,
    () => this.packRequest(),
    (request, work) => sharedPack(this.store, request, work),
  );

  private packRequest(): PackingRequest | undefined {
    const request = packingRequest(this.seen);
    return request && { ...request, scenario: this.dragged ?? request.scenario };
  }

  protected override follow(change: Change): void {
    super.follow(change);
    if (change.kind !== 'edit' && change.kind !== 'scenario') return;
    const { dragging, problem, scenario } = this.store;
    const movesTail = change.kind === 'edit' && change.path.endsWith('.documents.sigma');
    this.dragged = movesTail && dragging && !problem ? scenario : undefined;
    if (this.dragged) this.requestUpdate();
  }
}
