import { html, nothing } from 'lit';
import { formatBytes, formatCount, formatDuration, formatInteger } from '../../charts/format.ts';
import { POLICY_LABELS } from '../../charts/theme.ts';
import { causeOfSwitch, describeChanges } from '../../charts/timeline/events.ts';
import { totalsOf } from '../../charts/timeline/totals.ts';
import type { SwitchTime } from '../../engine/types/plan.ts';
import type { Lane, LoggedSwitch, SimulateReport } from '../../engine/types/simulate.ts';
import { define } from '../define.ts';
import '../parts/table.ts';
import { chosenLane, openedSwitch } from '../../charts/scenes/playhead.ts';
import type { Column } from '../parts/table.ts';
import type { Work } from '../state/answer.ts';
import { ChartView } from './chart-view.ts';
import './switch-figures.ts';

function columnsOf(log: readonly LoggedSwitch[], gpusPerNode: number): Column<LoggedSwitch>[] {
  const cause = (row: LoggedSwitch): string => causeOfSwitch(row, gpusPerNode);
  const time = (heading: string, key: keyof SwitchTime): Column<LoggedSwitch> => ({
    label: `${heading} (s)`,
    heading,
    value: (row) => row[key],
    format: formatDuration,
    only: key === 'stall_seconds' || log.some((row) => row[key] > 0) ? 'wide' : 'saved',
  });
  return [
    { label: 'View', cell: (row) => `No.\u00a0${row.number}`, value: (row) => row.number },
    { label: 'At (s)', heading: 'At', value: (row) => row.at_seconds, format: formatDuration },
    {
      label: 'Changes',
      value: (row) => describeChanges(row.changes),
      cell: (row) => html`${describeChanges(row.changes)}<small>${cause(row)}</small>`,
    },
    { label: 'Cause', value: cause, only: 'saved' },
    {
      label: 'Groups that re-form',
      value: (row) => row.groups.map(({ axis }) => axis).join(', ') || 'none',
      only: 'saved',
    },
    { label: 'Forced', value: (row) => (row.forced ? 'yes' : 'no'), only: 'wide' },
    { label: 'GPUs', value: (row) => row.members.after, format: formatInteger, only: 'wide' },
    {
      label: 'Moved (bytes)',
      heading: 'Moved',
      value: (row) => row.bytes_moved,
      format: formatBytes,
    },
    time('Stall', 'stall_seconds'),
    time('Lost work', 'lost_work_seconds'),
    time('Waiting', 'wait_seconds'),
  ];
}

const FIRST_ROWS = 8;

/** One policy's switches as numbered view changes. Choosing one opens its traffic. */
class SwitchLog extends ChartView {
  static override properties = {
    simulation: { attribute: false },
    showsAll: { state: true },
    cut: { state: true },
  };
  declare simulation: SimulateReport;
  declare private showsAll: boolean | undefined;
  /** A log that was too long to save whole, and how many of its switches the file holds. */
  declare private cut: { lane: Lane; saved: number } | undefined;

  /** The simulation carries only the head of each log, so a longer one is asked for when it is saved. */
  private async wholeLog(lane: Lane, work: Work): Promise<LoggedSwitch[]> {
    const { policy, log } = lane;
    const { switches } = totalsOf(this.simulation, lane);
    if (log.length >= switches) return log;
    const request = { scenario: this.report.scenario, timeline: true, whole_log: policy };
    const { timeline } = await this.store.engine.call('simulate', request, work);
    const whole = timeline?.lanes.find((other) => other.policy === policy)?.log ?? [];
    this.cut = whole.length < switches ? { lane, saved: whole.length } : undefined;
    // The file's name says so too.
    await this.updateComplete;
    return whole;
  }

  protected draw(): unknown {
    const { store, simulation } = this;
    const { timeline } = simulation;
    const lane = timeline && chosenLane(store, timeline);
    if (!lane) return nothing;
    const { log, policy } = lane;
    const { switches, rule } = totalsOf(simulation, lane);
    const options = timeline.lanes
      .toReversed()
      .map((other) => ({ value: other.policy, label: POLICY_LABELS[other.policy] }));
    const opened = openedSwitch(store, lane);
    const choose = ({ detail }: CustomEvent<number>): void =>
      store.setView({ moment: detail === opened ? undefined : log[detail].at_seconds });
    const rows = this.showsAll ? log : log.slice(0, Math.max(FIRST_ROWS, opened + 1));
    const showAll = (): void => {
      this.showsAll = true;
    };
    const count = formatCount(switches, 'switch', 'switches');
    const saved = this.cut?.lane === lane ? this.cut.saved : undefined;
    return html`<div class="stack">
      <div><div class="fields">${this.choice('policy', 'The log of', options)}</div>
        <p class="note">It ${rule}.</p></div>
      ${
        log.length === 0
          ? html`<p class="note">This policy never switches.</p>`
          : html`<ss-table name="view-changes-${policy}${saved ? `-first-${saved}` : ''}" caption="View changes of ${POLICY_LABELS[policy]}"
              .columns=${columnsOf(log, this.report.plan.gpus_per_node)} .rows=${rows} .allRows=${(work: Work) => this.wholeLog(lane, work)} .selected=${opened} @choose=${choose}>
              ${rows.length < switches ? `The first ${rows.length} of ${count}.` : nothing}
              Choose one to see what moves.
              ${rows.length < log.length ? html`<button class="link" @click=${showAll}>Show more</button>` : nothing}
              <b role="status">${saved && `The file holds only the first ${formatInteger(saved)}, which is the most that a log keeps.`}</b>
            </ss-table>`
      }
      ${opened < 0 ? nothing : html`<ss-switch-figures .store=${store} .ends=${log[opened]}></ss-switch-figures>`}
    </div>`;
  }
}

define('ss-switch-log', SwitchLog);
