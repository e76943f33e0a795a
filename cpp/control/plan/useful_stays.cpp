#include "control/plan/useful_stays.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <set>
#include <span>

#include "control/plan/shortlist.hpp"

namespace shardshift {
namespace {

constexpr int max_segments = 64;  // the work grows with their cube
constexpr double ruled_out = std::numeric_limits<double>::infinity();

// The most that a useful stay can lose, by its first and last segments. Below 0, none is useful.
using StayLimits = std::vector<std::vector<double>>;

double regret_in(const Run& run, int segment, double tokens_per_s) {
  return run.regret(run.segments[segment].condition, run.segments[segment].amount, tokens_per_s);
}

// The least that the leaders lose from segment `first` to each later one, with their switches.
std::vector<double> leaders_regret(const Run& run, const Choices& leaders, int first,
                                   Seconds stall) {
  std::vector<double> through(run.size(), ruled_out);
  std::map<ShardingId, double> ending_on;
  double after_switch = 0;
  for (int last = first; last < run.size(); ++last) {
    std::map<ShardingId, double> next;
    for (const Throughput& leader : leaders[run.segments[last].condition]) {
      const auto held = ending_on.find(leader.sharding);
      const double before =
          held != ending_on.end() ? std::min(held->second, after_switch) : after_switch;
      next[leader.sharding] = before + regret_in(run, last, leader.tokens_per_s);
      through[last] = std::min(through[last], next[leader.sharding]);
    }
    ending_on = std::move(next);
    after_switch = through[last] + stall.value;
  }
  return through;
}

StayLimits stay_limits(const Run& run, const SwitchCost& cost, const Plan& known,
                       const Choices& leaders) {
  const Seconds cheapest = cost.min_switch_stall(Interruption{});
  // Leaders in a stay's place may make the switches at its ends dearer.
  const double dearer = (cost.max_stall() - cheapest).value;
  StayLimits limits;
  for (int first = 0; first < run.size(); ++first) {
    limits.push_back(leaders_regret(run, leaders, first, cost.max_stall()));
    for (int last = first; last < run.size(); ++last) {
      const int switches = (first > 0 ? 1 : 0) + (last + 1 < run.size() ? 1 : 0);
      double& limit = limits[first][last];
      limit += switches * dearer;
      // The user's own layout may beat the best on offer, and so make up for a loss elsewhere.
      if (!run.scenario.control.baseline) {
        limit = std::min(limit, known.regret - switches * cheapest.value);
      }
      limit += run.ideal * 1e-12;
    }
  }
  // Static-robust is the best single stay, unless it is the user's own.
  if (!run.scenario.control.baseline) {
    limits.front().back() = -1;
  }
  return limits;
}

// A useful stay loses no more than its share of its limit in some segment, and so no more than
// this.
std::vector<double> listed_regrets(const Run& run, const StayLimits& limits) {
  std::vector<double> ideal;
  ideal.reserve(run.segments.size());
  for (const Segment& segment : run.segments) {
    ideal.push_back(segment.amount / run.rates.best(segment.condition).tokens_per_s);
  }
  std::vector<double> regrets(ideal.size());
  for (int first = 0; first < run.size(); ++first) {
    double length = 0;
    for (int last = first; last < run.size(); ++last) {
      length += ideal[last];
      for (int segment = first; segment <= last; ++segment) {
        regrets[segment] =
            std::max(regrets[segment], limits[first][last] * ideal[segment] / length);
      }
    }
  }
  return regrets;
}

// What a sharding loses in each segment, or no less than it does.
struct Losses {
  std::vector<double> regrets;
  std::vector<bool> exact;

  // The most that it can lose in a segment, on some useful stay through there.
  [[nodiscard]] double room_in(int segment, const StayLimits& limits) const {
    double room = -ruled_out;
    double before = 0;
    for (int first = segment; first >= 0 && before < ruled_out; --first) {
      before += first < segment ? regrets[first] : 0;
      double elsewhere = before;
      for (int last = segment; last < std::ssize(regrets) && elsewhere < ruled_out; ++last) {
        elsewhere += last > segment ? regrets[last] : 0;
        room = elsewhere < ruled_out ? std::max(room, limits[first][last] - elsewhere) : room;
      }
    }
    return room;
  }
};

class StayFinder {
 public:
  StayFinder(Run& run, StayLimits limits) : run_(&run), limits_(std::move(limits)) {}

  void add_to(Choices& choices) {
    list();
    // A loss at either end of a curriculum rules out the most.
    for (int step = 0; step < run_->size(); ++step) {
      settle(step % 2 == 0 ? run_->size() - 1 - step / 2 : step / 2);
    }
    for (int segment = 0; segment < run_->size(); ++segment) {
      std::vector<Throughput>& chosen = choices[run_->segments[segment].condition];
      std::set<ShardingId> useful;
      for (const Throughput& leader : chosen) {
        useful.insert(leader.sharding);
      }
      for (const auto& [sharding, losses] : candidates_) {
        if (losses.exact[segment] && losses.regrets[segment] <= losses.room_in(segment, limits_)) {
          useful.insert(sharding);
        }
      }
      chosen = run_->rates.among(run_->segments[segment].condition, useful);
    }
  }

 private:
  [[nodiscard]] double rate_losing(int segment, double regret) const {
    const Segment& stretch = run_->segments[segment];
    return run_->rate_within(stretch.condition, stretch.amount, regret);
  }

  void note(int segment, const Throughput& throughput, Losses& losses) const {
    losses.regrets[segment] = regret_in(*run_, segment, throughput.tokens_per_s);
    losses.exact[segment] = true;
  }

  // A search offers only a few of the shardings that leave GPUs idle, so a list that lacks one of
  // those says nothing of it. Over many phases they are too many to try everywhere, so there they
  // are followed only as far as the others.
  void list() {
    constexpr int max_segments_for_idlers = 8;
    const std::vector<double> listed = listed_regrets(*run_, limits_);
    const Losses unlisted{listed, std::vector<bool>(listed.size())};
    const Losses unknown{std::vector<double>(listed.size()), unlisted.exact};
    for (int segment = 0; segment < run_->size(); ++segment) {
      run_->progress.count(segment, run_->size(), "workloads shortlisted");
      for (const Throughput& throughput : run_->rates.at_least(
               run_->segments[segment].condition, rate_losing(segment, listed[segment]))) {
        const bool idles = run_->size() <= max_segments_for_idlers &&
                           run_->rates.first_tuning(throughput.sharding).idle_gpus > 0;
        note(
            segment, throughput,
            candidates_.try_emplace(throughput.sharding, idles ? unknown : unlisted).first->second);
      }
    }
  }

  void settle(int segment) {
    std::map<ShardingId, double> min_rates;
    for (auto& [sharding, losses] : candidates_) {
      if (!losses.exact[segment]) {
        if (const double room = losses.room_in(segment, limits_); room >= losses.regrets[segment]) {
          min_rates[sharding] = rate_losing(segment, room);
        }
        losses.regrets[segment] = ruled_out;
      }
    }
    for (const Throughput& throughput :
         run_->rates.reaching(run_->segments[segment].condition, min_rates)) {
      note(segment, throughput, candidates_.at(throughput.sharding));
    }
  }

  Run* run_;
  StayLimits limits_;
  std::map<ShardingId, Losses> candidates_;
};

}  // namespace

std::optional<Choices> choices_for_useful_stays(Run& run, const SwitchCost& cost, const Plan& known,
                                                const Plan& robust) {
  const auto fits = [&](const ConditionUse& use) { return run.rates.best(use.condition).runs(); };
  if (run.timed() || run.gpus_vary || run.has_outages || run.scenario.control.workload.failures ||
      run.size() > max_segments || cost.unavoidable().value > 0 || !known.outcome.completed() ||
      !std::ranges::all_of(run.uses, fits) || std::ssize(run.uses) != run.size()) {
    return std::nullopt;
  }
  Choices choices = leading_choices(run, robust);
  for (const ConditionUse& use : run.uses) {
    const Throughput best = run.rates.best(use.condition);
    if (!std::ranges::contains(choices[use.condition], best.sharding, &Throughput::sharding)) {
      choices[use.condition].push_back(best);
    }
  }
  StayFinder(run, stay_limits(run, cost, known, choices)).add_to(choices);
  return choices;
}

}  // namespace shardshift
