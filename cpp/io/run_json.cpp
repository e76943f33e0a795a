#include "io/run_json.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/text.hpp"
#include "domain/layout/axes.hpp"
#include "domain/limits.hpp"
#include "io/layout_json.hpp"
#include "io/scenario/layout_fields.hpp"

namespace shardshift {
namespace {

// What a run that leaves an axis out is taken to have used. It reads only earlier axes.
int default_in_run(const AxisRow& row, const Layout& layout, const Job& job) {
  const Framework framework = job.training.framework;
  switch (row.axis) {
    case Axis::etp:  // as in Megatron, experts are split like the rest unless ep needs those ranks
      return job.model.has_experts() && (layout.dp * layout.cp) % layout.ep == 0 ? layout.tp : 1;
    case Axis::zero:
      return framework == Framework::torchtitan || framework == Framework::fsdp ? 3 : 1;
    case Axis::shard_group:
      return layout.zero == 0 ? 1 : layout.dp * layout.cp;
    case Axis::sequence_parallel:
      return layout.tp > 1 ? 1 : 0;
    case Axis::cp_comm:
      return std::to_underlying(framework == Framework::deepspeed ? CpComm::a2a : CpComm::ring);
    default:
      return row.default_value();
  }
}

// No framework's rules are asked of a run, so these keep its arithmetic sound.
AxisValues values_in_run(const AxisRow& row, const Layout& layout, const Job& job) {
  switch (row.axis) {
    case Axis::ep:
      return AxisValues::count(1, limits::experts);
    case Axis::etp:
      return AxisValues::count(1, limits::gpus / layout.ep);
    case Axis::shard_group:
      return AxisValues::count(1, default_in_run(row, layout, job));
    default:
      return row.values;
  }
}

// nanotron fills each stage in turn until it passes its share of the weights.
StageSplit filled_split(const ModelShape& model, int pp) {
  const int layers = model.layers();
  const double share = (layers + head_layers(model)) / pp;
  const auto before = [&](int stage) {
    return std::min(static_cast<int>(std::ceil(stage * share)), layers);
  };
  return {.layers = layers, .first = before(1), .last = layers - before(pp - 1)};
}

StageSplit default_split(const Layout& layout, const Job& job) {
  const int layers = job.model.layers();
  const int chunks = layout.pp * layout.vpp;
  if (job.training.framework == Framework::nanotron && layout.pp > 1 && !layout.interleaves()) {
    return filled_split(job.model, layout.pp);
  }
  return layers % chunks == 0
             ? even_split(layers, chunks)
             : head_balanced_split(layers, layout.pp, layout.vpp, head_layers(job.model));
}

void read_degrees(const Field& field, Layout& layout, int gpus) {
  field["tp"].read(layout.tp, 1, limits::gpus);
  field["pp"].read(layout.pp, 1, limits::layers);
  field["cp"].read(layout.cp, 1, limits::gpus);
  const Count others = Count{layout.tp} * layout.pp * layout.cp;
  layout.dp = static_cast<int>(std::max<Count>(gpus / others, 1));
  field["dp"].read(layout.dp, 1, limits::gpus);
  if (static_cast<double>(others) * layout.dp > limits::gpus) {
    field["dp"].fail(
        fill("dp · tp · pp · cp passes the limit of {} GPUs", {grouped(limits::gpus)}));
  }
}

void read_split(const Field& field, Layout& layout, const Job& job) {
  layout.vpp = layout.pp > 1 ? layout.vpp : 1;
  StageSplit& split = layout.split = default_split(layout, job);
  if (layout.pp == 1) {
    return;
  }
  field["first_chunk_layers"].read(split.first, 0, split.layers);
  field["last_chunk_layers"].read(split.last, 0, split.layers);
  const int between = split.layers - split.first - split.last;
  if (between < 0 || (between > 0 && layout.pp * layout.vpp == 2)) {
    field[field["last_chunk_layers"] ? "last_chunk_layers" : "first_chunk_layers"].fail(
        fill("end chunks of {} and {} layers do not split a model of {}",
             {grouped(split.first), grouped(split.last), grouped(split.layers)}));
  }
}

Layout read_layout(const Field& field, const Job& job) {
  Layout layout;
  read_degrees(field, layout, job.cluster.gpus);
  for (const AxisRow& row : axis_table) {
    if (row.in_runs && row.depth > Depth::degrees) {
      const Field given = field[row.name];
      row.member.set(layout, given || row.axis == Axis::global_batch
                                 ? read_axis_value(given, values_in_run(row, layout, job))
                                 : default_in_run(row, layout, job));
    }
  }
  read_split(field, layout, job);
  return layout;
}

}  // namespace

MeasuredRun read_run(const Field& field, Job job) {
  MeasuredRun run{.id = field["id"] ? field["id"].name() : "", .job = std::move(job)};
  run.layout = read_layout(field, run.job);
  run.workload.seq = field["seq"].integer(1, limits::seq);
  run.workload.gpus = run.layout.used_gpus();
  run.workload.batch_tokens = Count{run.layout.global_batch} * run.workload.seq;
  field["document_length"].read(run.workload.document_length, 0, limits::seq);
  return run;
}

Seconds read_step_time(const Field& field) {
  return {run_fields["step_time_s"].values.number(field)};
}

Json to_json(const MeasuredRun& run) {
  const Layout& layout = run.layout;
  Json json = Json::object();
  if (!run.id.empty()) {
    json.set("id", run.id);
  }
  json.set("seq", run.workload.seq).set("global_batch", layout.global_batch).set("dp", layout.dp);
  for (const AxisRow& row : axis_table) {
    if (const int value = row.value_in(layout);
        row.in_runs && value != default_in_run(row, layout, run.job)) {
      json.set(row.name, axis_value_json(value, row.values));
    }
  }
  if (run.workload.document_length > 0) {
    json.set("document_length", run.workload.document_length);
  }
  if (layout.pp > 1 && layout.split != default_split(layout, run.job)) {
    json.set("first_chunk_layers", layout.split.first).set("last_chunk_layers", layout.split.last);
  }
  if (run.weighed()) {
    json.set("peak_memory_gib", in_gib(run.peak_memory))
        .set("memory_kind", memory_kind_names[std::to_underlying(run.memory_kind)]);
  }
  return std::move(json.set("step_time_s", run.step_time));
}

}  // namespace shardshift
