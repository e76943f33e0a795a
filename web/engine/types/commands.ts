import type { AccuracyReport, AccuracyRequest } from './accuracy.ts';
import type { BaselineReport, BaselineRequest } from './baseline.ts';
import type * as fit from './calibrate.ts';
import type { Catalog } from './catalog.ts';
import type { ControlReport, ControlRequest } from './control.ts';
import type { CompareReport, CompareRequest, ExplainReport, ExplainRequest } from './explain.ts';
import type { ExportReport, ExportRequest } from './export.ts';
import type { ImportReport, ImportRequest } from './import.ts';
import type { LadderReport, LadderRequest } from './ladder.ts';
import type { LayersReport } from './layers.ts';
import type * as map from './map.ts';
import type { MemoryCurve } from './memory-curve.ts';
import type { NumberReport, NumberRequest } from './number.ts';
import type { PackCurve, PackCurveRequest, PackReport, PackRequest } from './pack.ts';
import type { PipelineReport, PipelineRequest } from './pipeline.ts';
import type { PlanReport, PlanRequest, SwitchCurve, SwitchCurveRequest } from './plan.ts';
import type { ScenarioReport, ScenarioRequest, WorkloadRequest } from './scenario.ts';
import type * as search from './search.ts';
import type { SimulateReport, SimulateRequest } from './simulate.ts';
import type { SizingReport, SizingRequest } from './sizing.ts';
import type * as traffic from './traffic.ts';
import type { ReadLogReport, ReadLogRequest, WatchReport, WatchRequest } from './watch.ts';

/** Each of the engine's commands, with what it takes and what it gives. */
export interface Commands {
  catalog: { request: Record<string, never>; result: Catalog };
  scenario: { request: ScenarioRequest; result: ScenarioReport };
  number: { request: NumberRequest; result: NumberReport };
  baseline: { request: BaselineRequest; result: BaselineReport };
  plan: { request: PlanRequest; result: PlanReport };
  switch_curve: { request: SwitchCurveRequest; result: SwitchCurve };
  simulate: { request: SimulateRequest; result: SimulateReport };
  control: { request: ControlRequest; result: ControlReport };
  traffic: { request: traffic.LayoutAtWorkload; result: traffic.TrafficReport };
  switch_traffic: { request: traffic.SwitchTrafficRequest; result: traffic.SwitchTrafficReport };
  placement: { request: traffic.LayoutAtWorkload; result: traffic.PlacementReport };
  search: { request: search.SearchRequest; result: search.SearchReport };
  layouts: { request: search.LayoutsRequest; result: search.LayoutsReport };
  advice: { request: WorkloadRequest; result: search.AdviceReport };
  explain: { request: ExplainRequest; result: ExplainReport };
  compare: { request: CompareRequest; result: CompareReport };
  import: { request: ImportRequest; result: ImportReport };
  export: { request: ExportRequest; result: ExportReport };
  map_grid: { request: map.MapGridRequest; result: map.MapGrid };
  map: { request: map.MapRequest; result: map.MapReport };
  map_cell: { request: map.MapCellRequest; result: map.MapCell };
  map_ties: { request: map.MapTiesRequest; result: map.MapTies };
  memory_curve: { request: ScenarioRequest; result: MemoryCurve };
  sizing: { request: SizingRequest; result: SizingReport };
  pack: { request: PackRequest; result: PackReport };
  pack_curve: { request: PackCurveRequest; result: PackCurve };
  ladder: { request: LadderRequest; result: LadderReport };
  predict: { request: fit.PredictRequest; result: fit.PredictReport };
  table_configs: { request: fit.TableConfigsRequest; result: fit.TableConfigsReport };
  calibrate: { request: fit.CalibrateRequest; result: fit.CalibrateReport };
  read_log: { request: ReadLogRequest; result: ReadLogReport };
  watch: { request: WatchRequest; result: WatchReport };
  accuracy: { request: AccuracyRequest; result: AccuracyReport };
  layers: { request: traffic.LayoutAtWorkload; result: LayersReport };
  pipeline: { request: PipelineRequest; result: PipelineReport };
}

export type CommandName = keyof Commands;

/** Bad input. `field` is a path such as "phases[2].seq", and `message` starts with it. */
export interface InputProblem {
  field: string;
  message: string;
  /** The numbers that the field takes, where the cause is one outside them. */
  range?: { min: number; max: number } | undefined;
}
