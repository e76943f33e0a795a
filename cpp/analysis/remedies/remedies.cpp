#include "analysis/remedies/remedies.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "analysis/baseline.hpp"
#include "analysis/cost_models.hpp"
#include "analysis/fine_tuning/overflow.hpp"
#include "analysis/remedies/scenario_edits.hpp"
#include "analysis/size_curve.hpp"
#include "base/input_error.hpp"
#include "control/plan/optimal_plan.hpp"
#include "domain/limits.hpp"
#include "domain/step_lengths.hpp"
#include "frameworks/memory_savers.hpp"
#include "search/ruled_out.hpp"

namespace shardshift {
namespace {

constexpr int min_remedy_seq = 128;

bool run_completes(const Scenario& scenario, const CostModel& model) {
  try {
    Run run(model, scenario);
    SwitchCost cost(run, scenario.control.switching);
    const std::optional<Stop> stop = best_of_each_segment(run, cost).outcome.stop;
    // A schedule with fewer switches may get past a stall, and one with fewer GPUs past an outage.
    const bool may_get_past =
        stop && (stop->stalled || run.condition_of(stop->segment).returning_gpus > 0);
    return may_get_past ? Plans(model, scenario).optimal.outcome.completed() : !stop;
  } catch (const InputError&) {
    return false;  // the change takes the run past a limit
  }
}

// Each of these two says whether there was anything to change.
bool fuse_loss(Scenario& scenario) {
  Training& training = scenario.job.training;
  return memory_savers_of(training.framework).fused_loss &&
         !std::exchange(training.fused_loss, true);
}

bool allow_recompute(Scenario& scenario) {
  return !std::exchange(scenario.search[Axis::recompute], {}).empty();
}

// Tries one kind of change at a time, and lists the least of each that works.
class RemedySearch {
 public:
  RemedySearch(const Scenario& scenario, const CostModel& model, const Workload& workload,
               WorkloadOrigin origin)
      : scenario_(&scenario), model_(&model), workload_(workload), origin_(origin) {}

  void try_without_limits() {
    Remedy remedy = unchanged(RemedyKind::lift_limits);
    remedy.scenario.search = {};
    const auto lifts_as_much = [](const Remedy& other) {
      return other.scenario.search == AxisLimits{};
    };
    if (scenario_->search != AxisLimits{} && !std::ranges::any_of(found_, lifts_as_much)) {
      offer(std::move(remedy), *model_);
    }
  }

  // The sizes are those of a SizeCurve, so that the two agree.
  void try_more_gpus() {
    const auto raised_to = [&](int gpus) {
      Remedy remedy = unchanged(RemedyKind::more_gpus);
      int& cluster_gpus = remedy.scenario.job.cluster.gpus;
      cluster_gpus = std::max(cluster_gpus, gpus);
      for (Phase& phase : remedy.scenario.phases) {
        phase.workload.gpus = std::max(phase.workload.gpus, gpus);
      }
      remedy.workload.gpus = gpus;
      return remedy;
    };
    const std::optional<int> fewest = fewest_gpus_above(
        *model_, workload_.gpus, [&](int gpus) { return works(raised_to(gpus), *model_); });
    if (fewest) {
      keep(raised_to(*fewest), *model_);
    }
  }

  void try_shorter_sequences() {
    // Drawn lengths have a cap, but a trace has none, and stated buckets would pad them again.
    const std::optional<Lengths>& lengths = scenario_->control.workload.lengths;
    if (lengths && !(lengths->trace.empty() && lengths->buckets.empty())) {
      return;
    }
    for (auto seq = static_cast<int>(std::bit_floor(static_cast<unsigned>(workload_.seq - 1)));
         seq >= min_remedy_seq; seq /= 2) {
      Remedy remedy = unchanged(RemedyKind::shorter_sequences);
      remedy.workload.seq = seq;
      for (Phase& phase : remedy.scenario.phases) {
        phase.workload.seq = std::min(phase.workload.seq, seq);
      }
      if (lengths) {
        remedy.scenario.control.workload.lengths->longest = seq;
        remedy.scenario.phases = phases_of_lengths(remedy.scenario);
      }
      if (offer(std::move(remedy), *model_)) {
        return;
      }
    }
  }

  // Whole sequences, and more of them, leave more ways to split the batch.
  void try_larger_batch() {
    const auto sequences = static_cast<unsigned>(workload_.batch_tokens / workload_.seq);
    const Count batch_tokens = Count{std::bit_ceil(sequences + 1)} * workload_.seq;
    if (model_->capabilities().fixed_batch && batch_tokens <= limits::batch_tokens) {
      Remedy remedy{RemedyKind::larger_batch, with_batch(*scenario_, workload_, batch_tokens),
                    workload_};
      remedy.workload.batch_tokens = batch_tokens;
      offer(std::move(remedy), *model_);
    }
  }

  void try_fused_loss() {
    Remedy remedy = unchanged(RemedyKind::fused_loss);
    if (fuse_loss(remedy.scenario)) {
      offer_with_its_model(std::move(remedy));
    }
  }

  void try_recompute() {
    Remedy remedy = unchanged(RemedyKind::recompute);
    if (allow_recompute(remedy.scenario)) {
      offer_with_help(std::move(remedy));
    }
  }

  // Less offload is tried too, for where it is the host that is full.
  void try_offload() {
    std::vector<Offload> sets = memory_savers_of(training().framework).offloads();
    sets.insert(sets.begin(), Offload{});
    for (const Offload& offload : sets) {
      Remedy remedy = unchanged(RemedyKind::offload);
      remedy.scenario.job.training.offload = offload;
      if (offload != training().offload && offer_with_help(std::move(remedy))) {
        return;
      }
    }
  }

  void try_eight_bit_state() {
    const Optimizer optimizer = training().optimizer;
    if (memory_savers_of(training().framework).eight_bit_state &&
        optimizer != Optimizer::adamw_8bit && optimizer != Optimizer::muon) {
      Remedy remedy = unchanged(RemedyKind::eight_bit_state);
      remedy.scenario.job.training.optimizer = Optimizer::adamw_8bit;
      offer_with_help(std::move(remedy));
    }
  }

  void try_adapters(Method method) {
    if (method <= training().method) {
      return;
    }
    Remedy remedy = unchanged(method == Method::lora ? RemedyKind::lora : RemedyKind::qlora);
    Training& changed = remedy.scenario.job.training;
    changed.method = method;
    if (!memory_savers_of(changed.framework).has(method)) {
      changed.framework = fine_tuning_framework;
    }
    offer_with_help(std::move(remedy));
  }

  // Servers come with a power of two of GiB. A longer phase may need more than this one.
  void try_more_host_memory(Bytes required) {
    constexpr double max_server_gib = 8192;
    for (auto size_gib = std::bit_ceil(static_cast<std::uint64_t>(std::ceil(in_gib(required))));
         static_cast<double>(size_gib) <= max_server_gib; size_gib *= 2) {
      Remedy remedy = unchanged(RemedyKind::more_host_memory);
      remedy.scenario.job.cluster.host_memory = gib(static_cast<double>(size_gib));
      if (offer_with_its_model(std::move(remedy))) {
        return;
      }
    }
  }

  // The smallest preset that works, has the job's precision, and is no step down in speed or class.
  void try_more_memory(Bytes required) {
    const Accelerator& own = *find_accelerator(scenario_->job.cluster.accelerator.name);
    const auto suits = [&, precision = training().precision](const Accelerator& preset) {
      return (precision != Precision::fp8 || preset.fp8_peak.value > 0) &&
             (precision != Precision::fp4 || preset.fp4_peak.value > 0) &&
             preset.bf16_peak >= own.bf16_peak && preset.market <= own.market;
    };
    std::vector<const Accelerator*> larger;
    for (const Accelerator& preset : accelerator_presets()) {
      if (preset.memory >= required && suits(preset)) {
        larger.insert(std::ranges::upper_bound(larger, preset.memory, {}, &Accelerator::memory),
                      &preset);
      }
    }
    for (const Accelerator* preset : larger) {
      Remedy remedy = unchanged(RemedyKind::more_memory);
      remedy.scenario.job.cluster.accelerator = *preset;
      if (offer_with_its_model(std::move(remedy))) {
        return;
      }
    }
  }

  std::vector<Remedy> take() { return std::move(found_); }

 private:
  [[nodiscard]] Remedy unchanged(RemedyKind kind) const { return {kind, *scenario_, workload_}; }

  [[nodiscard]] const Training& training() const { return scenario_->job.training; }
  [[nodiscard]] bool has_found(RemedyKind kind) const {
    return std::ranges::contains(found_, kind, &Remedy::kind);
  }

  // The first two searches rule out most changes for far less than a plan.
  static bool works(const Remedy& remedy, const CostModel& whole) {
    const CostModel& model = whole.within_margin();
    const Scenario& scenario = remedy.scenario;
    const Workload longest = std::ranges::max(scenario.phases, {}, [](const Phase& phase) {
                               return phase.workload.seq;
                             }).workload;
    return best_layout(model, remedy.workload, scenario.search) &&
           (longest == remedy.workload || best_layout(model, longest, scenario.search)) &&
           run_completes(scenario, model);
  }

  bool offer(Remedy remedy, const CostModel& model) {
    const bool does_work = works(remedy, model);
    if (does_work) {
      keep(std::move(remedy), model);
    }
    return does_work;
  }

  bool offer_with_its_model(Remedy remedy) {
    const auto model = make_cost_model(remedy.scenario);
    return offer(std::move(remedy), *model);
  }

  // By itself, or else with a fused loss, or else with recompute too. Where one of those is enough
  // alone, the change would add nothing to it.
  bool offer_with_help(Remedy remedy) {
    if (offer_with_its_model(remedy)) {
      return true;
    }
    if (has_found(RemedyKind::fused_loss) || has_found(RemedyKind::recompute)) {
      return false;
    }
    return (fuse_loss(remedy.scenario) && offer_with_its_model(remedy)) ||
           (allow_recompute(remedy.scenario) && offer_with_its_model(remedy));
  }

  void keep(Remedy remedy, const CostModel& model) {
    Scenario& scenario = remedy.scenario;
    // Where the changed scenario would not give the changed workload, that joins it as a phase.
    const bool follows =
        remedy.workload == workload_ || remedy.workload == scenario.workload_at(workload_.seq);
    if (origin_ == WorkloadOrigin::asked && !follows && !scenario.control.workload.lengths &&
        scenario.phases.size() < limits::phases) {
      add_phase(scenario, remedy.workload);
    }
    if (baseline_rejection(scenario, model)) {
      scenario.control.baseline.reset();
    }
    found_.push_back(std::move(remedy));
  }

  const Scenario* scenario_;
  const CostModel* model_;
  Workload workload_;
  WorkloadOrigin origin_;
  std::vector<Remedy> found_;
};

}  // namespace

Shortfall shortfall_at(const Scenario& scenario, const CostModel& model, const Workload& workload,
                       WorkloadOrigin origin) {
  Shortfall shortfall{.nearest = min_memory_layout(model, workload, scenario.search)};
  RemedySearch remedies(scenario, model, workload, origin);
  const bool real_job = model.capabilities().real_job;
  const Score nearest = shortfall.nearest.value_or(Scored{}).score;
  const Overflow over = overflow_of(model, nearest);
  const bool saving_may_help = real_job && shortfall.nearest;
  if (saving_may_help) {
    remedies.try_fused_loss();
    remedies.try_recompute();
  }
  remedies.try_without_limits();
  // An offload that the framework lacks leaves no layout valid.
  if (saving_may_help || (real_job && scenario.job.training.offload.any())) {
    remedies.try_offload();
  }
  if (saving_may_help) {
    remedies.try_eight_bit_state();
  }
  if (over.of_host()) {
    remedies.try_more_host_memory(nearest.host_memory);
  }
  remedies.try_more_gpus();
  remedies.try_shorter_sequences();
  if (real_job && over.of_gpu()) {
    remedies.try_more_memory(nearest.required_memory);
  }
  if (saving_may_help) {
    remedies.try_adapters(Method::lora);
    remedies.try_adapters(Method::qlora);
  }
  if (!shortfall.nearest) {
    shortfall.rejection = why_no_layout(model, workload, scenario.search);
    remedies.try_larger_batch();
  }
  shortfall.remedies = remedies.take();
  return shortfall;
}

}  // namespace shardshift
