#include "control/rate_table.hpp"

#include <algorithm>
#include <utility>

#include "search/recommended.hpp"

namespace shardshift {

namespace {

std::array<int, 6> grid_key(const Layout& layout) {
  return {layout.dp, layout.tp, layout.pp, layout.cp, layout.ep, layout.etp};
}

}  // namespace

AxisLimits pin_grid(const Layout& layout) {
  AxisLimits pins;
  for (const AxisRow& row : axis_table) {
    if (row.depth <= Depth::experts && row.moves_state) {
      pins[row.axis] = {row.value_in(layout)};
    }
  }
  return pins;
}

std::optional<Scored> best_on_whole_replicas(const CostModel& model, Workload workload,
                                             const AxisLimits& limits, int replica_gpus) {
  const int left_over = workload.gpus % replica_gpus;
  workload.gpus -= left_over;
  std::optional<Scored> best =
      workload.gpus > 0 ? best_layout(model, workload, limits) : std::nullopt;
  if (best) {
    best->layout.idle_gpus = left_over;
  }
  return best;
}

RateTable::RateTable(const CostModel& model, const Scenario& scenario)
    : model_(&model), scenario_(&scenario) {}

ConditionId RateTable::id_of(const Condition& condition) { return id_under(*model_, condition); }

void RateTable::take_conditions(const RateTable& whole) {
  for (const Row& row : whole.rows_) {
    const std::optional<Scored> best =
        row.best.runs() ? row.cells.at(row.best.sharding).tuned : std::nullopt;
    if (best && !scenario_->search.allows(Axis::zero, best->layout.zero)) {
      id_under(*row.model, row.condition);
      continue;
    }
    const ConditionId id = conditions();
    condition_ids_.emplace(row.condition, id);
    rows_.push_back({.condition = row.condition, .model = row.model});
    if (best) {
      rows_[id].best = keep(id, *best);
    }
  }
}

ConditionId RateTable::id_under(const CostModel& model, const Condition& condition) {
  const auto [entry, is_new] = condition_ids_.try_emplace(condition, conditions());
  const ConditionId id = entry->second;
  if (is_new) {
    rows_.emplace_back().condition = condition;
    rows_[id].model = &model;
    if (condition.workload.gpus > 0) {
      if (const auto best = recommended_layout(model, condition.workload, scenario_->search)) {
        rows_[id].model = is_safe(model, best->score) ? &model.within_margin() : &model;
        rows_[id].best = keep(id, *best);
      }
    }
  }
  return id;
}

Throughput RateTable::throughput(ConditionId id, ShardingId sharding) {
  return sharding == no_sharding ? Throughput{} : cell(id, sharding).throughput;
}

std::optional<Scored> RateTable::tuned(ConditionId id, ShardingId sharding) {
  return sharding == no_sharding ? std::nullopt : cell(id, sharding).tuned;
}

std::vector<Throughput> RateTable::at_least(ConditionId id, double tokens_per_s) {
  Row& row = rows_[id];
  if (!row.best.runs()) {
    return {};
  }
  if (!row.listed_from || *row.listed_from > tokens_per_s) {
    row.listed = search_row(id, scenario_->search, tokens_per_s);
    row.listed_from = tokens_per_s;
  }
  const auto slower = [&](const Throughput& throughput) {
    return faster(tokens_per_s, throughput.tokens_per_s);
  };
  return {row.listed.begin(), std::ranges::find_if(row.listed, slower)};
}

std::vector<Throughput> RateTable::matching(ConditionId id, const AxisLimits& pins,
                                            double min_tokens_per_s) {
  if (rows_[id].condition.workload.gpus == 0) {
    return {};
  }
  return search_row(id, scenario_->search.overridden_by(pins), min_tokens_per_s);
}

std::vector<Throughput> RateTable::adopt(ConditionId id, const AxisLimits& pins) {
  std::vector<Throughput> own = matching_at_all(id, pins);
  if (!own.empty()) {
    own_family_ = family_of(sharding(own.front().sharding));
  }
  return own;
}

// It gives up plainness first, and then the margin.
std::vector<Throughput> RateTable::matching_at_all(ConditionId id, const AxisLimits& pins) {
  std::vector<Throughput> found = matching(id, pins);
  const Workload workload = rows_[id].condition.workload;
  if (!found.empty() || workload.gpus == 0) {
    return found;
  }
  const AxisLimits stated = scenario_->search.stating(pins);
  if (scenario_->search.plain) {
    found = search_row(id, stated, 0);
  }
  return found.empty() && rows_[id].model != model_
             ? keep_all(id, best_of_each_sharding(*model_, workload, stated, 0))
             : found;
}

std::vector<Throughput> RateTable::rescalings(ConditionId id, ShardingId sharding) {
  const auto [entry, is_new] = rows_[id].families.try_emplace(family_of(this->sharding(sharding)));
  if (is_new) {
    AxisLimits pins = pin_sharding(entry->first);
    pins[Axis::dp].clear();
    pins[Axis::shard_group].clear();
    entry->second = entry->first == own_family_ ? matching_at_all(id, pins) : matching(id, pins);
    if (const auto shrunk = with_gpus_left_over(id, pins, entry->first.replica_gpus())) {
      entry->second.push_back(keep(id, *shrunk));
    }
  }
  return entry->second;
}

std::vector<Throughput> RateTable::among(ConditionId id, const std::set<ShardingId>& shardings,
                                         double min_tokens_per_s) {
  std::map<ShardingId, double> min_rates;
  for (const ShardingId sharding : shardings) {
    min_rates.emplace_hint(min_rates.end(), sharding, min_tokens_per_s);
  }
  std::vector<Throughput> throughputs = reaching(id, min_rates);
  std::ranges::sort(throughputs, {}, [](const Throughput& throughput) {
    return std::pair(-throughput.tokens_per_s, throughput.sharding);
  });
  return throughputs;
}

// The shardings of one grid share most of their work, so they are searched together.
std::vector<Throughput> RateTable::reaching(ConditionId id,
                                            const std::map<ShardingId, double>& min_rates) {
  const auto waits_for_grid = [&](ShardingId sharding, double min_rate) {
    return min_rate > 0 && !rows_[id].cells.contains(sharding) &&
           is_found_with_its_grid(id, sharding);
  };
  std::map<std::array<int, 6>, std::pair<ShardingId, double>> grids;
  for (const auto& [sharding, min_rate] : min_rates) {
    if (waits_for_grid(sharding, min_rate)) {
      double& lowest = grids.try_emplace(grid_key(first_tunings_[sharding]), sharding, min_rate)
                           .first->second.second;
      lowest = std::min(lowest, min_rate);
    }
  }
  for (const auto& [key, wanted] : grids) {
    const auto [sharding, min_rate] = wanted;
    const auto [searched, is_new] = rows_[id].grids_from.try_emplace(key, min_rate);
    if (is_new || searched->second > min_rate) {
      searched->second = min_rate;
      matching(id, pin_grid(first_tunings_[sharding]), min_rate);
    }
  }
  std::vector<Throughput> throughputs;
  for (const auto& [sharding, min_rate] : min_rates) {
    const Throughput found =
        waits_for_grid(sharding, min_rate) ? Throughput{} : throughput(id, sharding);
    if (found.runs() && !faster(min_rate, found.tokens_per_s)) {
      throughputs.push_back(found);
    }
  }
  return throughputs;
}

// The user's own layout need not be on offer.
bool RateTable::is_found_with_its_grid(ConditionId id, ShardingId sharding) const {
  return sharding != no_sharding && model_->capabilities().idles_gpus &&
         first_tunings_[sharding].used_gpus() <= rows_[id].condition.workload.gpus &&
         !(own_family_ && family_of(this->sharding(sharding)) == *own_family_);
}

const RateTable::Cell& RateTable::cell(ConditionId id, ShardingId sharding) {
  if (const auto known = rows_[id].cells.find(sharding); known != rows_[id].cells.end()) {
    return known->second;
  }
  const Workload workload = rows_[id].condition.workload;
  Throughput throughput{.sharding = sharding};
  if (first_tunings_[sharding].used_gpus() > workload.gpus) {
    throughput = waiting_throughput(id, sharding);
  } else if (const auto tuned =
                 retune(model_in(id), workload, scenario_->search, first_tunings_[sharding])) {
    keep(id, *tuned);
  } else if (const auto held = with_gpus_left_over(id, pin_sharding(first_tunings_[sharding]),
                                                   first_tunings_[sharding].replica_gpus())) {
    keep(id, *held);
  } else if (family_of(this->sharding(sharding)) == own_family_) {
    matching_at_all(id, pin_sharding(first_tunings_[sharding]));
  }
  return rows_[id].cells.try_emplace(sharding, Cell{throughput, std::nullopt}).first->second;
}

// In a run given in tokens, an outage covers the tokens that the best layout would train during it.
// A layout that waits lets that time pass, and then trains them on the restored cluster.
Throughput RateTable::waiting_throughput(ConditionId id, ShardingId sharding) {
  const Condition outage = rows_[id].condition;
  if (first_tunings_[sharding].used_gpus() > outage.returning_gpus) {
    return {.sharding = sharding};
  }
  if (scenario_->phase_unit == PhaseUnit::seconds) {
    return {.sharding = sharding, .waits = true};
  }
  Workload restored = outage.workload;
  restored.gpus = outage.returning_gpus;
  const Throughput after = throughput(id_of({.workload = restored}), sharding);
  const Throughput meanwhile = rows_[id].best;
  if (!after.runs() || !meanwhile.runs()) {
    return {.sharding = sharding};
  }
  return {.sharding = sharding,
          .tokens_per_s = 1 / (1 / meanwhile.tokens_per_s + 1 / after.tokens_per_s),
          .waits = true};
}

// A job cannot wait for a cluster that has changed size for good. So there, even under a model that
// uses every GPU, it may rescale dp and leave over the GPUs that are too few for another replica.
std::optional<Scored> RateTable::with_gpus_left_over(ConditionId id, const AxisLimits& pins,
                                                     int replica_gpus) {
  const auto [workload, returning_gpus] = rows_[id].condition;
  const bool resized_for_good =
      std::max(workload.gpus, returning_gpus) != scenario_->phases.front().workload.gpus;
  if (model_->capabilities().idles_gpus || !resized_for_good || workload.gpus % replica_gpus == 0) {
    return std::nullopt;
  }
  return best_on_whole_replicas(*model_, workload, scenario_->search.overridden_by(pins),
                                replica_gpus);
}

ShardingId RateTable::sharding_id(const Layout& layout) {
  const auto [entry, is_new] = sharding_ids_.try_emplace(sharding_of(layout), shardings());
  if (is_new) {
    first_tunings_.push_back(layout);
  }
  return entry->second;
}

Throughput RateTable::keep(ConditionId id, const Scored& scored) {
  Throughput throughput{.sharding = sharding_id(scored.layout),
                        .tokens_per_s = scored.score.tokens_per_s};
  // Layouts that rank as equals must not differ in a schedule either.
  const double best = rows_[id].best.tokens_per_s;
  if (!faster(best, throughput.tokens_per_s) && !faster(throughput.tokens_per_s, best)) {
    throughput.tokens_per_s = best;
  }
  return rows_[id]
      .cells.try_emplace(throughput.sharding, Cell{throughput, scored})
      .first->second.throughput;
}

std::vector<Throughput> RateTable::search_row(ConditionId id, const AxisLimits& limits,
                                              double tokens_per_s) {
  return keep_all(
      id, best_of_each_sharding(model_in(id), rows_[id].condition.workload, limits, tokens_per_s));
}

std::vector<Throughput> RateTable::keep_all(ConditionId id, const std::vector<Scored>& layouts) {
  std::vector<Throughput> throughputs;
  throughputs.reserve(layouts.size());
  for (const Scored& scored : layouts) {
    throughputs.push_back(keep(id, scored));
  }
  return throughputs;
}

}  // namespace shardshift
