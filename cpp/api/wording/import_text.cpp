#include "api/wording/import_text.hpp"

#include <algorithm>
#include <limits>

#include "analysis/trust.hpp"
#include "analysis/verdict.hpp"
#include "api/wording/estimates.hpp"
#include "api/wording/lists.hpp"
#include "base/text.hpp"
#include "io/layout_json.hpp"

namespace shardshift::api {
namespace {

double figure(const Field& field) { return field.number(0, std::numeric_limits<double>::max()); }

bool assumes(const ScriptReport& job, std::string_view part) {
  return std::ranges::count(job.assumed, part) > 0;
}

std::string stand_ins(const Scenario& scenario, const ScriptReport& job) {
  const Workload& workload = scenario.phases.front().workload;
  std::vector<std::string> parts;
  if (assumes(job, "model")) {
    parts.push_back(fill("the model ({})", {in_quotes(scenario.job.model.name)}));
  }
  if (assumes(job, "accelerator")) {
    parts.push_back(fill("the kind of GPU ({})", {scenario.job.cluster.accelerator.label}));
  }
  if (assumes(job, "gpus")) {
    parts.push_back(fill("the number of GPUs ({})", {grouped(workload.gpus)}));
  }
  if (assumes(job, "seq")) {
    parts.push_back(fill("the length ({})", {grouped(workload.seq)}));
  }
  if (!Field(job.layout)["micro_batch"]) {
    parts.emplace_back("the micro-batch (the best one)");
  }
  return parts.empty() ? "" : fill("Assumed, and not from your files: {}.", {listed(parts)});
}

std::string axis_words(const Field& value, const AxisRow& row) {
  if (row.values.kind == AxisKind::flag) {
    return value.flag() ? "on" : "off";
  }
  if (row.values.kind != AxisKind::subset) {
    return value.is_text() ? std::string(value.text())
                           : grouped(read_axis_value(value, row.values));
  }
  std::vector<std::string_view> names;
  for (const Field& name : value.items(limits::axis_values)) {
    names.push_back(name.text());
  }
  return names.empty() ? "the default" : joined(names, " + ");
}

std::string layout_changes(const Field& own, const Field& best) {
  const auto shards_over_all = [](const Field& layout) {
    return figure(layout["zero"]) == 0 ||
           figure(layout["shard_group"]) == figure(layout["dp"]) * figure(layout["cp"]);
  };
  std::vector<std::string> changes;
  for (const AxisRow& row : axis_table) {
    // These follow from the others.
    const bool follows = row.axis == Axis::dp || (row.axis == Axis::shard_group &&
                                                  shards_over_all(own) && shards_over_all(best));
    const std::string from = axis_words(own[row.name], row);
    if (const std::string to = axis_words(best[row.name], row); from != to && !follows) {
      changes.push_back(fill("{} from {} to {}", {row.label, from, to}));
    }
  }
  return changes.empty() ? "the split of the layers over the stages" : listed(changes);
}

std::string what_to_change(const Field& own, const Field& best, double tie_band) {
  if (!best["fits"].flag()) {
    return fill(
        "No layout fits on these GPUs: the nearest needs {} GiB. It takes more GPUs, a shorter "
        "length, offload or smaller state, as with QLoRA.",
        {rounded(figure(best["required_memory_gib"]))});
  }
  const std::string changes = layout_changes(own["layout"], best["layout"]);
  const double tokens_per_s = figure(best["tokens_per_s"]);
  if (!own["fits"].flag()) {
    return fill("Change {}. It then fits, at about {} tokens/s.",
                {changes, estimate(tokens_per_s)});
  }
  const double speedup = tokens_per_s / figure(own["tokens_per_s"]);
  return !exceeds(speedup, tie_band)
             ? "Change nothing: no other layout is clearly faster."
             : fill("Change {}, for {}× the speed.", {changes, rounded(speedup)});
}

}  // namespace

std::vector<std::string> import_answer(const Scenario& scenario, const ScriptReport& job,
                                       const Field& compared, bool has_scenario) {
  if (assumes(job, "model") && !has_scenario) {
    return {"Whether your job fits depends on its model, which your files do not name."};
  }
  const std::string cluster = fill("{} × {}", {grouped(scenario.phases.front().workload.gpus),
                                               scenario.job.cluster.accelerator.label});
  std::vector<std::string> answer;
  if (!compared) {
    answer.push_back(
        fill("Your job's layout cannot run on {}. The first warning says why.", {cluster}));
  } else {
    const Field own = compared["results"].at(0);
    const bool fits = own["fits"].flag();
    answer.push_back(fill("As it stands, your job {} on {}: it needs {} of each GPU's {} GiB.",
                          {!fits                                ? "does not fit"
                           : own["safe"] && !own["safe"].flag() ? "only just fits"
                                                                : "fits",
                           cluster, rounded(figure(own["required_memory_gib"])),
                           rounded(figure(compared["capacity_gib"]))}));
    if (fits) {
      answer.push_back(fill("It trains about {} tokens/s, at {} a step.",
                            {estimate(figure(own["tokens_per_s"])),
                             duration_estimate(Seconds{figure(own["step_time_s"])})}));
    }
    answer.push_back(what_to_change(own, compared["results"].at(1), tie_band(scenario)));
  }
  if (std::string assumed = stand_ins(scenario, job); !assumed.empty()) {
    // Nobody should read a verdict before they know that it is on another model.
    answer.insert(assumes(job, "model") ? answer.begin() : answer.end(), std::move(assumed));
  }
  return answer;
}

}  // namespace shardshift::api
