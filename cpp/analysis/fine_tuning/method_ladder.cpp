#include "analysis/fine_tuning/method_ladder.hpp"

#include <algorithm>
#include <bit>
#include <memory>

#include "analysis/baseline.hpp"
#include "analysis/cost_models.hpp"
#include "analysis/fine_tuning/overflow.hpp"
#include "domain/limits.hpp"
#include "frameworks/memory_savers.hpp"
#include "search/recommended.hpp"

namespace shardshift {
namespace {

constexpr int default_min_seq = 512;
constexpr int steps_per_doubling = 16;  // in which the longest length is found

RungKind rung_of(const Training& training) {
  if (training.trains_adapters()) {
    return training.method == Method::lora ? RungKind::lora : RungKind::qlora;
  }
  if (training.offload.any()) {
    return RungKind::offload;
  }
  return training.optimizer == Optimizer::adamw_8bit ? RungKind::eight_bit_state : RungKind::full;
}

bool has_rung(const MemorySavers& savers, RungKind kind) {
  switch (kind) {
    case RungKind::eight_bit_state:
      return savers.eight_bit_state;
    case RungKind::offload:
      return !savers.offloads().empty();
    case RungKind::lora:
      return savers.lora;
    case RungKind::qlora:
      return savers.qlora;
    case RungKind::full:
      break;
  }
  return true;
}

// The settings that a rung may take: the user's own, with what makes it that rung.
std::vector<Training> settings_of(RungKind kind, Training training) {
  if (kind == rung_of(training)) {
    return {training};
  }
  if (!has_rung(memory_savers_of(training.framework), kind)) {
    training.framework = fine_tuning_framework;
  }
  if (kind >= RungKind::lora) {
    // LoRA and QLoRA are set against each other with the same offload.
    training.offload = training.trains_adapters() ? training.offload : Offload{};
    training.method = kind == RungKind::lora ? Method::lora : Method::qlora;
    return {training};
  }
  training.method = Method::full;
  training.offload = {};
  if (kind == RungKind::eight_bit_state) {
    training.optimizer = Optimizer::adamw_8bit;
  } else if (training.optimizer == Optimizer::adamw_8bit) {
    training.optimizer = Optimizer::adamw;
  }
  if (kind != RungKind::offload) {
    return {training};
  }
  std::vector<Training> each;
  for (const Offload& offload : memory_savers_of(training.framework).offloads()) {
    each.emplace_back(training).offload = offload;
  }
  return each;
}

// About the same tokens in a step, as whole sequences that spread over as many GPUs as the user's.
Workload at_length(const Workload& own, int seq) {
  if (seq == own.seq) {
    return own;
  }
  const Count round = std::clamp<Count>(own.batch_tokens / own.seq, 1, own.gpus) * seq;
  const Count rounds = std::max<Count>((own.batch_tokens + round / 2) / round, 1);
  Workload workload = own;
  workload.seq = seq;
  workload.batch_tokens = rounds * round;
  workload.document_length = own.document_length < seq ? own.document_length : 0;
  return workload;
}

// Gradient accumulation makes any global batch fit, so it is the micro-batch that has a limit.
int max_micro_batch(const CostModel& model, Workload workload, const AxisLimits& search_limits,
                    const Layout& layout) {
  const Count tokens_of_one = Count{layout.dp} * layout.micro_batches() * workload.seq;
  AxisLimits held = search_limits.stating(pin_sharding(layout));
  held[Axis::global_batch].clear();
  held[Axis::zero] = search_limits[Axis::zero];
  held[Axis::shard_group] = search_limits[Axis::shard_group];
  int fitting = layout.micro_batch;
  auto too_many = static_cast<int>(limits::batch_tokens / tokens_of_one + 1);
  while (too_many - fitting > 1) {
    // It doubles until it overshoots, and then bisects.
    const int tried = fitting + std::min(fitting, (too_many - fitting) / 2);
    held[Axis::micro_batch] = {tried};
    workload.batch_tokens = tried * tokens_of_one;
    (best_layout(model, workload, held) ? fitting : too_many) = tried;
  }
  return fitting;
}

class RungSearch {
 public:
  RungSearch(const Scenario& scenario, const Phase& phase, RungKind kind)
      : scenario_(&scenario), phase_(&phase), kind_(kind) {
    Scenario changed = scenario;
    for (const Training& training : settings_of(kind, scenario.job.training)) {
      changed.job.training = training;
      models_.push_back(make_cost_model(changed));
    }
  }

  [[nodiscard]] Rung rung(int min_seq) const {
    Rung rung{.kind = kind_,
              .is_own = kind_ == rung_of(scenario_->job.training),
              .scenario = *scenario_,
              .points = fitting_lengths(min_seq)};
    const Workload& workload = phase_->workload;
    const std::optional<RungPoint> fastest = fastest_at(workload.seq);
    const std::optional<RungPoint> shown = fastest ? fastest : nearest_to_fitting();
    rung.scenario.job.training = shown ? shown->training : models_.front()->job()->training;
    rung.scored = shown ? std::optional(shown->scored) : std::nullopt;
    const auto model = make_cost_model(rung.scenario);
    if (!rung.is_own && baseline_rejection(rung.scenario, *model)) {
      rung.scenario.control.baseline.reset();
    }
    if (!fastest) {
      return rung;
    }
    const double rate = fastest->scored.score.tokens_per_s;
    const bool timed = scenario_->phase_unit == PhaseUnit::seconds;
    rung.run = {.tokens = timed ? phase_->amount * rate : phase_->amount,
                .time = {timed ? phase_->amount : phase_->amount / rate},
                .max_micro_batch =
                    max_micro_batch(*model, workload, scenario_->search, fastest->scored.layout)};
    const auto place = std::ranges::find_if(
        rung.points, [&](const RungPoint& point) { return point.workload.seq >= workload.seq; });
    if (place == rung.points.end() || place->workload.seq > workload.seq) {
      rung.points.insert(place, *fastest);
    }
    return rung;
  }

 private:
  // A safe setting comes before any other. Of two that tie, the first offloads less.
  [[nodiscard]] std::optional<RungPoint> fastest_at(int seq) const {
    const Workload workload = at_length(phase_->workload, seq);
    std::optional<RungPoint> fastest;
    for (const auto& model : models_) {
      const std::optional<Scored> best = recommended_layout(*model, workload, scenario_->search);
      if (!best) {
        continue;
      }
      const bool safe = is_safe(*model, best->score);
      if (!fastest || (safe == is_safe(*model, fastest->scored.score)
                           ? faster(best->score.tokens_per_s, fastest->scored.score.tokens_per_s)
                           : safe)) {
        fastest = {workload, model->job()->training, *best};
      }
    }
    return fastest;
  }

  // By the share of a GPU's memory and of the host's that it lacks.
  [[nodiscard]] std::optional<RungPoint> nearest_to_fitting() const {
    std::optional<RungPoint> nearest;
    double min_lack = 0;
    for (const auto& model : models_) {
      if (const auto smallest = min_memory_layout(*model, phase_->workload, scenario_->search)) {
        const Overflow over = overflow_of(*model, smallest->score);
        const double lack = over.gpu / model->capacity() + over.host / host_capacity(*model);
        if (!nearest || lack < min_lack) {
          nearest = {phase_->workload, model->job()->training, *smallest};
          min_lack = lack;
        }
      }
    }
    return nearest;
  }

  // Each power of two that fits, and then the longest length short of the next.
  [[nodiscard]] std::vector<RungPoint> fitting_lengths(int min_seq) const {
    std::vector<RungPoint> points;
    for (int seq = min_seq; seq <= limits::seq; seq *= 2) {
      if (const std::optional<RungPoint> point = fastest_at(seq)) {
        points.push_back(*point);
      } else if (seq >= phase_->workload.seq) {
        // Below the user's length it goes on, as limits on the search may suit only longer ones.
        break;
      }
    }
    if (points.empty() || points.back().workload.seq == limits::seq) {
      return points;
    }
    const int doubled = points.back().workload.seq;
    RungPoint longest = points.back();
    for (int step = doubled / 2; step >= std::max(doubled / steps_per_doubling, 1); step /= 2) {
      longest = fastest_at(longest.workload.seq + step).value_or(longest);
    }
    if (longest.workload.seq > doubled) {
      points.push_back(longest);
    }
    return points;
  }

  const Scenario* scenario_;
  const Phase* phase_;
  RungKind kind_;
  std::vector<std::unique_ptr<CostModel>> models_;  // one for each of its settings
};

}  // namespace

MethodLadder method_ladder(const Scenario& scenario, int phase, const Progress& progress) {
  const Phase& asked = scenario.phases[static_cast<std::size_t>(phase)];
  const auto below_own =
      static_cast<int>(std::bit_floor(static_cast<unsigned>(asked.workload.seq)));
  MethodLadder result{.workload = asked.workload, .min_seq = std::min(default_min_seq, below_own)};
  for (std::size_t kind = 0; kind < rung_kind_names.size(); ++kind) {
    progress.count(kind, rung_kind_names.size(), "methods tried");
    result.rungs.push_back(
        RungSearch(scenario, asked, static_cast<RungKind>(kind)).rung(result.min_seq));
  }
  return result;
}

}  // namespace shardshift
