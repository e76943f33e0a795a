#include <algorithm>
#include <limits>
#include <map>

#include "api/commands.hpp"
#include "api/cost_models.hpp"
#include "api/request.hpp"
#include "control/plans.hpp"
#include "domain/input_error.hpp"
#include "domain/ladder.hpp"
#include "domain/limits.hpp"
#include "domain/text.hpp"
#include "io/cluster_json.hpp"

namespace shardshift::api {
namespace {

constexpr int default_reach = 8;  // times the scenario's GPUs
constexpr int sizes_per_doubling = 2;
// Between two sizes of the curve, a gap of at most this many nodes is tried node by node.
constexpr int longest_scan_nodes = 8;
constexpr int most_accelerators = 12;

struct Point {
  int gpus = 0;
  Seconds time;
};

Json point_json(const std::optional<Point>& point) {
  return point ? Json::object({{"gpus", point->gpus},
                               {"days", point->time.value / seconds_per_day},
                               {"gpu_hours", point->gpus * point->time.value / seconds_per_hour}})
               : Json();
}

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

// The run's optimal plan at each size of one kind of cluster.
class Curve {
 public:
  explicit Curve(Scenario scenario)
      : scenario_(std::move(scenario)), model_(make_cost_model(scenario_)) {}

  [[nodiscard]] std::vector<Count> sizes(int most_gpus, int own_gpus) const {
    const int node = model_->gpus_per_node();
    std::vector<Count> all = ladder(1, std::min(node - 1, most_gpus), sizes_per_doubling);
    for (const Count nodes : ladder(1, most_gpus / node, sizes_per_doubling)) {
      all.push_back(nodes * node);
    }
    all.push_back(std::min(own_gpus, most_gpus));
    all.push_back(std::min(2 * own_gpus, most_gpus));
    return all;
  }

  // Empty where some phase does not fit.
  std::optional<Seconds> time_on(int gpus) {
    const auto [entry, is_new] = times_.try_emplace(gpus);
    if (is_new) {
      scenario_.job.cluster.gpus = gpus;
      for (Phase& phase : scenario_.phases) {
        phase.workload.gpus = gpus;
      }
      const Outcome outcome = Plans(*model_, scenario_).optimal.outcome;
      entry->second = outcome.completed() ? std::optional(outcome.time) : std::nullopt;
    }
    return entry->second;
  }

  // Finds the first size tried so far that is in time, then searches the gap below it.
  std::optional<Point> fewest_within(Seconds limit) {
    const auto in_time = [&](int gpus) {
      return time_on(gpus).has_value() && *time_on(gpus) <= limit;
    };
    const auto first =
        std::ranges::find_if(times_, [&](const auto& entry) { return in_time(entry.first); });
    if (first == times_.end()) {
      return std::nullopt;
    }
    const int node = model_->gpus_per_node();
    int enough = first->first;
    int too_few = first == times_.begin() ? 0 : std::prev(first)->first;
    const int step = enough <= node ? 1 : node;
    while (enough - too_few > longest_scan_nodes * step) {
      const int middle = (too_few + enough) / 2 / step * step;
      (in_time(middle) ? enough : too_few) = middle;
    }
    int gpus = too_few / step * step + step;
    while (gpus < enough && !in_time(gpus)) {
      gpus += step;
    }
    gpus = std::min(gpus, enough);
    return Point{gpus, *time_on(gpus)};
  }

  [[nodiscard]] std::vector<Point> points() const {
    std::vector<Point> all;
    for (const auto& [gpus, time] : times_) {
      if (time) {
        all.push_back({gpus, *time});
      }
    }
    return all;
  }

 private:
  Scenario scenario_;
  std::unique_ptr<CostModel> model_;
  std::map<int, std::optional<Seconds>> times_;
};

std::string curve_text(const std::vector<Point>& points, int most_gpus,
                       const std::optional<Seconds>& deadline,
                       const std::optional<Point>& in_time) {
  if (points.empty()) {
    return fill("The run does not fit on up to {} GPUs.", {grouped(most_gpus)});
  }
  std::string fit = fill("The fewest GPUs that fit are {}, and take {}.",
                         {grouped(points.front().gpus), duration_text(points.front().time)});
  if (!deadline) {
    return fit;
  }
  if (in_time) {
    return fill(
        "{} The fewest that finish within {} are {}, and take {}.",
        {fit, duration_text(*deadline), grouped(in_time->gpus), duration_text(in_time->time)});
  }
  const Point& fastest = *std::ranges::min_element(points, {}, &Point::time);
  return fill("{} No cluster of up to {} finishes within {}: the fastest, of {}, takes {}.",
              {fit, grouped(most_gpus), duration_text(*deadline), grouped(fastest.gpus),
               duration_text(fastest.time)});
}

std::string doubling_text(const std::vector<Point>& points, int own_gpus) {
  const auto own = std::ranges::find(points, own_gpus, &Point::gpus);
  const auto doubled = std::ranges::find(points, 2 * own_gpus, &Point::gpus);
  if (own == points.end() || doubled == points.end()) {
    return "";
  }
  const double speedup = own->time / doubled->time;
  const double extra = 2 / speedup - 1;
  return fill("Your {} GPUs take {}. Twice as many take {}: {}× as fast, for {} {} GPU-hours. ",
              {grouped(own_gpus), duration_text(own->time), duration_text(doubled->time),
               rounded(speedup), percent(std::abs(extra)), extra < 0 ? "fewer" : "more"});
}

// Another accelerator comes in its own size of node, and trains in BF16 if it has no FP8.
Scenario on_accelerator(Scenario scenario, const Field& name) {
  Cluster& cluster = scenario.job.cluster;
  if (name.text() != cluster.accelerator.name) {
    cluster.accelerator = read_accelerator(name);
    cluster.gpus_per_node = cluster.accelerator.gpus_per_node;
    if (cluster.accelerator.fp8_peak.value == 0 &&
        scenario.job.training.precision == Precision::fp8) {
      scenario.job.training.precision = Precision::bf16;
    }
  }
  return scenario;
}

}  // namespace

Json sizing_command(const Field& request, const Host& host) {
  request.allow_only({"scenario", "accelerators", "deadline_days", "most_gpus"});
  const Scenario scenario = portable_run(requested_scenario(request));
  const bool teaching = scenario.cost_model == CostModelKind::teaching;
  const int own_gpus = scenario.job.cluster.gpus;
  int most_gpus = std::min(limits::gpus, std::max(own_gpus * default_reach, 512));
  request["most_gpus"].read(most_gpus, 1, limits::gpus);
  std::optional<Seconds> deadline;
  if (request["deadline_days"]) {
    deadline = Seconds{request["deadline_days"].number(1e-6, 1e6) * seconds_per_day};
  }
  std::vector<Scenario> variants;
  for (const Field& name : request["accelerators"].items(most_accelerators)) {
    variants.push_back(on_accelerator(scenario, name));
  }
  if (variants.empty() || teaching) {
    variants.assign(1, scenario);
  }

  Json curves = Json::array();
  for (std::size_t variant = 0; variant < variants.size(); ++variant) {
    Curve curve(variants[variant]);
    const std::vector<Count> sizes = curve.sizes(most_gpus, own_gpus);
    for (std::size_t size = 0; size < sizes.size(); ++size) {
      curve.time_on(static_cast<int>(sizes[size]));
      host.progress((static_cast<double>(variant) +
                     static_cast<double>(size) / static_cast<double>(sizes.size())) /
                    static_cast<double>(variants.size()));
    }
    const std::optional<Point> fitting =
        curve.fewest_within({std::numeric_limits<double>::infinity()});
    const std::optional<Point> in_time = deadline ? curve.fewest_within(*deadline) : std::nullopt;
    const Accelerator& accelerator = variants[variant].job.cluster.accelerator;
    curves.push(Json::object({
        {"accelerator", accelerator.name},
        {"label", teaching ? "Teaching model" : accelerator.label},
        {"points", Json::array(curve.points(), point_json)},
        {"fewest_that_fit", point_json(fitting)},
        {"fewest_by_deadline", point_json(in_time)},
        {"text", doubling_text(curve.points(), own_gpus) +
                     curve_text(curve.points(), most_gpus, deadline, in_time)},
    }));
  }
  double tokens = 0;
  for (const Phase& phase : scenario.phases) {
    tokens += phase.amount;
  }
  return Json::object(
      {{"tokens", tokens},
       {"gpus", own_gpus},
       {"deadline_days", deadline ? Json(deadline->value / seconds_per_day) : Json()},
       {"curves", std::move(curves)}});
}

}  // namespace shardshift::api
