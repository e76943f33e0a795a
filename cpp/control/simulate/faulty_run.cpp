#include "control/simulate/faulty_run.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "base/random.hpp"
#include "control/learn/job_controller.hpp"

namespace shardshift {
namespace {

// The true step of each whole layout. A misled policy may choose a bad tuning, so the sharding's
// best rate will not do.
class TrueSteps {
 public:
  explicit TrueSteps(Run& run) : run_(&run) {}

  const Score& score(ConditionId condition, const Layout& layout) {
    const auto [entry, is_new] = scores_.try_emplace({condition, layout});
    if (is_new) {
      entry->second = run_->model.explain(run_->rates.condition(condition).workload, layout).score;
    }
    return entry->second;
  }

  Throughput throughput(ConditionId condition, const Layout& layout) {
    return {.sharding = run_->rates.sharding_id(layout),
            .tokens_per_s = score(condition, layout).tokens_per_s};
  }

 private:
  Run* run_;
  std::map<std::pair<ConditionId, Layout>, Score> scores_;
};

class LearningRun {
 public:
  LearningRun(Plans& truth, bool keeps_stretches)
      : run_(&truth.run),
        retuning_(truth.cost.price().retuning()),
        steps_(truth.run),
        controller_(without_baseline(truth.run.scenario)),
        runner_(truth.run, truth.cost, keeps_stretches),
        random_(truth.run.scenario.control.controller.seed, RandomStream::noise) {}

  LearningOutcome finish(const Progress& progress) {
    for (int segment = 0;; ++segment) {
      condition_ = run_->segments[segment].condition;
      const ShardingId held = runner_.throughput().sharding;
      ask(runner_.now());
      if (!(layout_ ? runner_.enter(steps_.throughput(condition_, *layout_))
                    : runner_.enter(held))) {
        break;
      }
      report_steps();
      if (!runner_.leave()) {
        break;
      }
      progress.count(segment + 1, run_->size(), "stretches simulated");
    }
    learnt_.outcome = runner_.take_outcome();
    return std::move(learnt_);
  }

 private:
  // Like the other policies, it starts the run itself, and not from the user's layout.
  static Scenario without_baseline(Scenario scenario) {
    scenario.control.baseline.reset();
    return scenario;
  }

  Action ask(Seconds moment) {
    const Advice advice =
        controller_.observe({.workload = run_->rates.condition(condition_).workload,
                             .measured = std::exchange(measured_, {})});
    layout_ = advice.layout;
    if (advice.finding && (!learnt_.finding || learnt_.finding->name != advice.finding->name)) {
      learnt_.found_at = moment;
    }
    learnt_.finding = advice.finding;
    return advice.action;
  }

  // A report holds ten steps at first, and then a share of the time since the layout began.
  void report_steps() {
    constexpr double min_steps = 10;
    constexpr double max_steps = 1e12;
    constexpr double share_of_stint = 0.1;
    Seconds began = runner_.stall_ends();
    for (Seconds moment = began; layout_;) {
      const Seconds step = steps_.score(condition_, *layout_).step_time;
      const double left = std::min((runner_.segment_ends() - moment) / step, max_steps);
      const double steps =
          std::max(min_steps, std::floor(share_of_stint * ((moment - began) / step)));
      const bool is_last = steps >= left || moment + step * steps <= moment;
      if (const double run = std::round(is_last ? left : steps); run >= 1) {
        const double noise = run_->scenario.control.controller.noise;
        measured_ = {.steps = static_cast<Count>(run),
                     .step_time = step * std::max(0.01, 1 + noise * random_.bell())};
      }
      if (is_last) {
        return;
      }
      moment += step * steps;
      if (ask(moment) == Action::switch_layout && layout_) {
        runner_.change_at(moment, steps_.throughput(condition_, *layout_), retuning_);
        began = moment = runner_.stall_ends();
      }
    }
  }

  Run* run_;
  Seconds retuning_;
  TrueSteps steps_;
  JobController controller_;
  Runner runner_;
  Random random_;
  ConditionId condition_ = 0;
  std::optional<Layout> layout_;
  std::optional<MeasuredSteps> measured_;
  LearningOutcome learnt_;
};

}  // namespace

// With failures in a run given in tokens, the two runs are cut at other places. So each true
// segment takes what was planned for the same condition, at the nearest point of the run.
Outcome run_open_loop(Plans& truth, Plans& trusting, bool keeps_stretches) {
  Run& run = truth.run;
  Run& planned = trusting.run;
  TrueSteps steps(run);
  Runner runner(run, truth.cost, keeps_stretches);
  double done = 0;
  double planned_done = 0;
  int at = 0;
  for (int segment = 0;; ++segment) {
    const Segment& next = run.segments[segment];
    for (const double middle = done + next.amount / 2;
         at + 1 < planned.size() && planned_done + planned.segments[at].amount <= middle; ++at) {
      planned_done += planned.segments[at].amount;
    }
    done += next.amount;
    const ConditionId condition = planned.rates.id_of(run.rates.condition(next.condition));
    ShardingId sharding = sharding_at(trusting.optimal.schedule, at);
    if (condition != planned.segments[at].condition && planned.rates.best(condition).runs()) {
      sharding = planned.rates.best(condition).sharding;
    }
    const std::optional<Scored> tuned = planned.rates.tuned(condition, sharding);
    const bool goes_on =
        tuned ? runner.enter(steps.throughput(next.condition, tuned->layout))
              : runner.enter(sharding == no_sharding
                                 ? no_sharding
                                 : run.rates.sharding_id(planned.rates.first_tuning(sharding)));
    if (!goes_on || !runner.leave()) {
      return runner.take_outcome();
    }
  }
}

LearningOutcome run_learning(Plans& truth, bool keeps_stretches, const Progress& progress) {
  return LearningRun(truth, keeps_stretches).finish(progress);
}

}  // namespace shardshift
