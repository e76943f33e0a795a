import type { Lane, PolicyTotals, SimulateReport } from '../../engine/types/simulate.ts';

/** A report has totals for every policy that has a lane. */
export function totalsOf({ policies }: SimulateReport, { policy }: Lane): PolicyTotals {
  return policies[policy] as PolicyTotals;
}
