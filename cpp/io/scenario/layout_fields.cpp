#include "io/scenario/layout_fields.hpp"

#include <algorithm>
#include <utility>

#include "domain/layout/axes.hpp"

namespace shardshift {
namespace {

// What a subset axis lists, by the axis's place in `axis_table`.
constexpr auto axis_choices = [] {
  std::array<FieldValues, axis_table.size()> all;
  std::ranges::transform(axis_table, all.begin(),
                         [](const AxisRow& axis) { return one_of(axis.values.names); });
  return all;
}();

constexpr FieldValues values_of_axis(const AxisRow& axis) {
  const FieldValues& choice = axis_choices[std::to_underlying(axis.axis)];
  switch (axis.values.kind) {
    case AxisKind::count:
      return whole_in(axis.values.min, axis.values.max);
    case AxisKind::flag:
      return true_or_false;
    case AxisKind::choice:
      return choice;
    case AxisKind::subset:
      return list_of(choice, 0, static_cast<int>(axis.values.names.size()));
  }
  std::unreachable();
}

template <typename Owner, bool (*Wanted)(const AxisRow&)>
constexpr auto rows_of_axes() {
  RowsOf<Owner, std::ranges::count_if(axis_table, Wanted)> all;
  auto row = all.rows.begin();
  for (const AxisRow& axis : axis_table) {
    if (Wanted(axis)) {
      *row++ = {axis.name, {}, values_of_axis(axis), axis.words};
    }
  }
  return all;
}

constexpr bool is_any_axis(const AxisRow& /*axis*/) { return true; }
constexpr bool is_axis_of_runs(const AxisRow& axis) { return axis.in_runs; }

constexpr auto run_axis_rows = [] {
  auto all = rows_of_axes<MeasuredRun, is_axis_of_runs>();
  std::ranges::find(all.rows, "global_batch", &FieldRow::name)->values.required = true;
  std::ranges::find(all.rows, "ep", &FieldRow::name)->values.max = limits::experts;
  return all;
}();

constexpr auto any_layer_count = whole_in(0, limits::layers);

// clang-format off
constexpr auto layout_rows = rows_of_axes<Layout, is_any_axis>() + rows_of<Layout>({
    {"stage_layers", read_by_caller, list_of(any_layer_count, 1, limits::layers),
     {"Stage layers", "The layers on each pipeline stage."}},
});

constexpr auto run_rows = rows_of<MeasuredRun>({
    {"id", read_by_caller, text_up_to(limits::name_bytes),
     {"Name", "What the page calls the run."}},
    {"seq", read_by_caller, required(whole_in(1, limits::seq)),
     {"Sequence length", "The tokens in a sequence.", "tokens"}},
    {"document_length", read_by_caller, whole_in(0, limits::seq),
     {"Document length", "The length of masked documents; 0 for none.", "tokens"}},
    {"first_chunk_layers", read_by_caller, any_layer_count,
     {"First chunk", "The layers in the pipeline's first chunk.", "", "the framework's split"}},
    {"last_chunk_layers", read_by_caller, any_layer_count,
     {"Last chunk", "The layers in its last chunk.", "", "the framework's split"}},
    {"step_time_s", read_by_caller, required(number_in(1e-6, 1e7)),
     {"Step time", "The time of one optimizer step.", "s"}},
    {"peak_memory_gib", read_by_caller, number_in(0, 1e6),
     {"Peak memory", "On the fullest GPU. Above the prediction, it widens the margin of safe layouts.",
      "GiB"}},
    {"memory_kind", read_by_caller, one_of(memory_kind_names),
     {"Kind of peak", "PyTorch's allocated or reserved peak; the device's is not used.", "",
      "`allocated`"}},
}) + run_axis_rows;
// clang-format on

}  // namespace

constexpr FieldTable<Layout> layout_fields{"LayoutFields", layout_rows};
constexpr FieldTable<MeasuredRun> run_fields{"MeasuredRun", run_rows};

}  // namespace shardshift
