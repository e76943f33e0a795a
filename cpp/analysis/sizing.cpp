#include "analysis/sizing.hpp"

#include <algorithm>
#include <limits>

#include "analysis/cost_models.hpp"
#include "base/input_error.hpp"
#include "base/ladder.hpp"
#include "control/plan/plans.hpp"
#include "domain/limits.hpp"
#include "fit/calibrated.hpp"
#include "search/recommended.hpp"

namespace shardshift {
namespace {

constexpr int default_reach = 8;  // times the scenario's GPUs
constexpr int min_default_gpus = 512;
constexpr int sizes_per_doubling = 2;
// Past its reach, a curve is carried on while each doubling saves at least this share of the time.
constexpr double min_doubling_gain = 0.02;
constexpr Seconds forever{std::numeric_limits<double>::infinity()};

// The same work on any cluster: a fixed number of tokens, with no node lost and no baseline.
Scenario portable_run(Scenario scenario) {
  scenario.control.workload.failures.reset();
  scenario.control.baseline.reset();
  if (scenario.phase_unit == PhaseUnit::seconds) {
    const auto model = make_cost_model(scenario);
    const Outcome outcome = Plans(*model, scenario).optimal.outcome;
    if (!outcome.completed()) {
      throw InputError(
          "phases",
          "are in seconds and do not all fit, so the run has no length in tokens to size");
    }
    for (std::size_t phase = 0; phase < scenario.phases.size(); ++phase) {
      scenario.phases[phase].amount = std::max(1.0, outcome.phases[phase].tokens);
    }
    scenario.phase_unit = PhaseUnit::tokens;
  }
  return scenario;
}

std::vector<Count> curve_sizes(int node_gpus, int max_gpus, int own_gpus) {
  std::vector<Count> all = ladder(1, std::min(node_gpus - 1, max_gpus), sizes_per_doubling);
  for (const Count nodes : ladder(1, max_gpus / node_gpus, sizes_per_doubling)) {
    all.push_back(nodes * node_gpus);
  }
  all.push_back(std::min(own_gpus, max_gpus));
  all.push_back(std::min(2 * own_gpus, max_gpus));
  return all;
}

// Adds sizes above `reach_gpus` until one finishes within `limit`, and gives how far it has tried.
int carry_on(SizeCurve& curve, int node_gpus, int reach_gpus, Seconds limit) {
  Seconds shortest = forever;
  for (const SizePoint& point : curve.points()) {
    shortest = std::min(shortest, point.time);
  }
  const int max_gpus = limits::gpus / node_gpus * node_gpus;
  while ((shortest == forever || shortest > limit) && reach_gpus < max_gpus) {
    reach_gpus = std::min((2 * reach_gpus + node_gpus - 1) / node_gpus * node_gpus, max_gpus);
    const Seconds time = curve.add(reach_gpus).value_or(forever);
    if (time > shortest * (1 - min_doubling_gain)) {
      break;
    }
    shortest = time;
  }
  return reach_gpus;
}

// Another accelerator comes in its own size of node, and trains in BF16 if it has no FP8.
Scenario on_accelerator(Scenario scenario, const Accelerator& accelerator) {
  Cluster& cluster = scenario.job.cluster;
  if (accelerator.name != cluster.accelerator.name) {
    cluster.accelerator = accelerator;
    cluster.gpus_per_node = accelerator.gpus_per_node;
    if (accelerator.fp8_peak.value == 0 && scenario.job.training.precision == Precision::fp8) {
      scenario.job.training.precision = Precision::bf16;
    }
  }
  return scenario;
}

std::optional<int> fewest_safe_gpus(const CostModel& model, Scenario scenario, int fitting_gpus) {
  const auto is_safe_on = [&](int gpus) {
    scenario.job.cluster.gpus = gpus;
    for (Phase& phase : scenario.phases) {
      phase.workload.gpus = gpus;
    }
    const Run run(model.within_margin(), scenario);
    return std::ranges::all_of(
        run.uses, [&](const ConditionUse& use) { return run.rates.best(use.condition).runs(); });
  };
  return !keeps_margin(model) || is_safe_on(fitting_gpus)
             ? fitting_gpus
             : fewest_gpus_above(model, fitting_gpus, is_safe_on);
}

SizingCurve curve_of(const Scenario& scenario, const SizingOptions& options,
                     const Progress& progress) {
  const auto model = make_cost_model(scenario);
  const Cluster& cluster = scenario.job.cluster;
  const int node_gpus = model->gpus_per_node();
  SizingCurve answer{.accelerator = cluster.accelerator};
  answer.max_gpus = options.max_gpus.value_or(
      std::clamp(cluster.gpus * default_reach, min_default_gpus, limits::gpus));
  SizeCurve curve(*model, scenario);
  const std::vector<Count> sizes = curve_sizes(node_gpus, answer.max_gpus, cluster.gpus);
  for (std::size_t size = 0; size < sizes.size(); ++size) {
    progress.part(0, 0.7).count(size, sizes.size(), "cluster sizes planned");
    curve.add(static_cast<int>(sizes[size]));
  }
  progress.part(0.7, 1).count(0, 2, "smallest clusters found");
  if (!options.max_gpus) {
    answer.max_gpus =
        carry_on(curve, node_gpus, answer.max_gpus, options.deadline.value_or(forever));
  }
  answer.fewest_that_fit = curve.fewest_within(forever);
  if (answer.fewest_that_fit) {
    answer.fewest_safe_gpus = fewest_safe_gpus(*model, scenario, answer.fewest_that_fit->gpus);
  }
  progress.part(0.7, 1).count(1, 2, "smallest clusters found");
  answer.fewest_in_time = options.deadline ? curve.fewest_within(*options.deadline) : std::nullopt;
  answer.points = curve.points();
  answer.calibrated = model->capabilities().fitted &&
                      !fit::Calibrated(scenario.calibration, cluster.accelerator).runs().empty();
  return answer;
}

// At the scenario's own size, or else at the nearest on the curve.
std::optional<SizePoint> without_calibration(Scenario scenario, const SizingCurve& curve) {
  if (curve.points.empty()) {
    return std::nullopt;
  }
  const int gpus = std::ranges::min(curve.points, {}, [&](const SizePoint& point) {
                     return std::abs(point.gpus - scenario.job.cluster.gpus);
                   }).gpus;
  scenario.calibration = {};
  const auto model = make_cost_model(scenario);
  return SizeCurve(*model, scenario).add(gpus).transform([gpus](Seconds time) {
    return SizePoint{gpus, time};
  });
}

}  // namespace

Sizing size_cluster(const Scenario& scenario, const SizingOptions& options,
                    const Progress& progress) {
  const Scenario run = portable_run(scenario);
  const Accelerator& own = run.job.cluster.accelerator;
  const bool compares = !options.accelerators.empty() && capabilities_of(run).real_job;
  const std::vector<Accelerator> accelerators = compares ? options.accelerators : std::vector{own};
  Sizing sizing{.tokens = run.run_amount()};
  for (const Accelerator& accelerator : accelerators) {
    const Progress its_part = progress.nth_part(sizing.curves.size(), accelerators.size());
    sizing.curves.push_back(curve_of(on_accelerator(run, accelerator), options, its_part));
    sizing.curves.back().is_own = accelerator.name == own.name;
  }
  const bool mixed = !std::ranges::all_of(sizing.curves, &SizingCurve::calibrated);
  for (SizingCurve& curve : sizing.curves) {
    if (mixed && curve.calibrated) {
      curve.uncalibrated = without_calibration(on_accelerator(run, curve.accelerator), curve);
    }
  }
  return sizing;
}

}  // namespace shardshift
