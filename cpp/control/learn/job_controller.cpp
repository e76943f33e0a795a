#include "control/learn/job_controller.hpp"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "base/input_error.hpp"
#include "control/learn/advice_reasons.hpp"
#include "control/learn/horizon.hpp"
#include "control/learn/learned_estimator.hpp"
#include "control/learn/stated_layout.hpp"
#include "frameworks/checkpoints.hpp"

namespace shardshift {

class JobController::Session {
 public:
  Session(Scenario scenario, ControllerOptions options, ControllerState state)
      : scenario_(std::move(scenario)),
        options_(options),
        state_(std::move(state)),
        estimator_(scenario_),
        controller_(learning, scenario_.control.controller, estimator_) {
    // Under lengths by step, the phases are buckets of length and not a schedule.
    options_.knows_phases = options.knows_phases && !scenario_.control.workload.lengths;
    state_.phase = std::min(state_.phase, static_cast<int>(scenario_.phases.size()) - 1);
    estimator_.believe(state_.steps);
    watch(state_.tokens_per_s, std::exchange(state_.watched, {}));
  }

  [[nodiscard]] const Scenario& scenario() const { return scenario_; }

  [[nodiscard]] ControllerState state() const {
    ControllerState whole = state_;
    whole.tokens_per_s = controller_.candidates().front().estimate;
    for (const Candidate& candidate : controller_.candidates().subspan(1)) {
      whole.watched.push_back({estimator_.sharding(candidate.sharding), candidate.estimate,
                               candidate.accumulated_gain});
    }
    return whole;
  }

  [[nodiscard]] Workload workload_at(int seq) const {
    const auto now = static_cast<std::size_t>(state_.phase);
    const bool is_spent = state_.phase_done >= scenario_.phases[now].amount;
    if (const auto phase = options_.knows_phases
                               ? phase_with(scenario_, now + (is_spent ? 1 : 0), seq)
                               : std::nullopt) {
      return scenario_.phases[*phase].workload;
    }
    // Its documents are taken to be like those of the first phase.
    Workload workload = scenario_.phases.front().workload;
    workload.seq = seq;
    workload.gpus = scenario_.job.cluster.gpus;
    workload.batch_tokens = scenario_.job.training.batch_tokens;
    return workload;
  }

  Advice observe(const Observation& observation) {
    const std::optional<Trial> stated =
        stated_layout(scenario_, estimator_.model(), state_.held, observation);
    check(observation, stated);
    keep_within_limits();
    if (stated && (stated != state_.held || state_.is_stopped)) {
      take_users_own(*stated);
    }
    Advice advice;
    Moment moment;
    if (state_.held && !state_.is_stopped && observation.measured) {
      moment.ran = take_measurement(*state_.held, *observation.measured, advice);
    }
    const bool failed = observation.out_of_memory && state_.held && !state_.is_stopped;
    if (failed) {
      const Bytes need = score_of(*state_.held).required_memory;
      state_.failed_at = std::min(need, state_.failed_at.value_or(need));
    }
    const bool is_new_workload = !state_.held || state_.held->workload != observation.workload;
    if (state_.held && is_new_workload && !state_.is_stopped) {
      moment.interruption = leave_for(*state_.held, observation.workload, failed);
    }
    const Situation situation = situation_at(observation.workload, failed);
    estimator_.face(situation);
    controller_.meet(estimator_.leaders());
    moment.horizon = horizon_for(observation, situation);
    advice.horizon = moment.horizon.length;
    advice.horizon_is_known = moment.horizon.is_known;
    advice.has_run_out_of_memory = state_.failed_at.has_value();
    advice.finding = estimator_.belief().finding();

    if (!situation.runs) {
      choose_afresh(situation, moment, failed, advice);
    } else if (!is_new_workload && !state_.is_measured && !state_.is_users_own) {
      controller_.look();
      stay(situation, moment, advice);
      advice.reason = AdviceReason::unmeasured;
    } else if (controller_.decide(moment)) {
      switch_layout(situation, moment, advice);
    } else {
      stay(situation, moment, advice);
    }
    return advice;
  }

 private:
  static constexpr ShardingId as_it_is = LearnedEstimator::as_it_is;

  [[nodiscard]] Score score_of(const Trial& trial) const {
    return estimator_.terms().score(estimator_.model(), trial.workload, trial.layout);
  }

  void check(const Observation& observation, const std::optional<Trial>& stated) const {
    const auto& measured = observation.measured;
    if (observation.workload.seq < 1 || (measured && measured->seq.value_or(1) < 1)) {
      throw InputError(observation.workload.seq < 1 ? "seq" : "measured.seq", "must be at least 1");
    }
    if (measured && measured->steps < 1) {
      throw InputError("measured.steps", "must be at least 1");
    }
    if (measured && (!std::isfinite(measured->step_time.value) || measured->step_time.value <= 0)) {
      throw InputError("measured.step_time_s", "must be above 0");
    }
    if (!state_.held && !stated && !state_.is_stopped && (measured || observation.out_of_memory)) {
      throw InputError(measured ? "measured" : "out_of_memory",
                       "is of the layout last answered, and there is none yet; leave it out of the "
                       "first line, or name the layout in `running` or the scenario's `baseline`");
    }
  }

  void keep_within_limits() {
    estimator_.trim();
    if (estimator_.is_crowded()) {
      const ControllerState whole = state();
      estimator_.forget_shardings();
      watch(whole.tokens_per_s, whole.watched);
    }
  }

  void watch(double tokens_per_s, std::span<const WatchedSharding> watched) {
    std::vector<Candidate> candidates{{.sharding = as_it_is, .estimate = tokens_per_s}};
    for (const WatchedSharding& other : watched) {
      candidates.push_back({.sharding = estimator_.id_of(other.sharding),
                            .estimate = other.tokens_per_s,
                            .accumulated_gain = other.accumulated_gain});
    }
    controller_ =
        Controller(learning, scenario_.control.controller, estimator_, std::move(candidates));
  }

  void launch(const Trial& trial) {
    state_.held = trial;
    state_.is_stopped = state_.is_measured = false;
    state_.steps.warm_up_steps = warm_up_steps;
    state_.steps.outliers.clear();
    watch(0, {});
  }

  void take_users_own(const Trial& trial) {
    launch(trial);
    state_.is_users_own = state_.has_checkpoints = true;
  }

  // Gives the time that the steps took.
  Seconds take_measurement(Trial trial, const MeasuredSteps& measured, Advice& advice) {
    trial.workload.seq = measured.seq.value_or(trial.workload.seq);
    const auto steps = static_cast<double>(measured.steps);
    const Reading* known = reading_of(state_.steps, trial);
    const ExpectedTime expected =
        known != nullptr ? ExpectedTime{known->log_time} : estimator_.expected(trial);
    const Filtered filtered =
        filter_steps(state_.steps, {trial, steps, std::log(measured.step_time.value)}, expected);
    if (filtered.changes_belief) {
      estimator_.believe(state_.steps);
    }
    advice.taken = filtered.taken;
    const bool counts =
        filtered.taken == StepsTaken::counted || filtered.taken == StepsTaken::lasting_change;
    state_.is_measured = state_.is_measured || counts;
    state_.has_checkpoints = true;
    // A checkpoint takes as long in any layout, so its time is no reason to switch.
    const Seconds ran = (counts ? measured.step_time
                                : std::min(measured.step_time, {std::exp(expected.log_time)})) *
                        steps;
    // A slowdown that has just begun may not last as long as the workload has.
    state_.time_on_workload =
        (filtered.taken == StepsTaken::lasting_change ? Seconds{} : state_.time_on_workload) + ran;
    state_.phase_done += scenario_.phase_unit == PhaseUnit::seconds
                             ? measured.step_time.value * steps
                             : estimator_.terms().step_tokens(trial.workload, trial.layout) * steps;
    return ran;
  }

  Interruption leave_for(const Trial& held, const Workload& next, bool failed) {
    const bool is_timed = state_.time_on_workload.value > 0;
    const Seconds stay = end_stay(state_, next);
    state_.has_checkpoints = state_.has_checkpoints || !failed;
    // A new length or batch is a new launch, unless they change faster than a job can be launched.
    const bool launch_differs =
        next.seq != held.workload.seq || next.batch_tokens != held.workload.batch_tokens;
    const bool relaunch =
        launch_differs && !scenario_.control.workload.lengths &&
        (options_.knows_phases || stay > (is_timed ? estimator_.price().retuning() : Seconds{}));
    if (relaunch && estimator_.price().settings().restarts()) {
      state_.steps.warm_up_steps = warm_up_steps;
    }
    const int lost_gpus = std::max(0, held.layout.used_gpus() - next.gpus);
    return {.relaunch = relaunch, .recovery = lost_gpus > 0, .lost_gpus = lost_gpus};
  }

  Situation situation_at(const Workload& workload, bool failed) {
    Situation situation{.workload = workload,
                        .is_users_own = state_.is_users_own,
                        .has_checkpoints = state_.has_checkpoints};
    phases_known_ = options_.knows_phases && follow_phases(state_, scenario_, workload);
    situation.next_phase = phases_known_ ? state_.phase + 1 : 0;
    JobLimits limits{.failed_at = state_.failed_at};
    const Training& training = scenario_.job.training;
    if (state_.held && state_.has_checkpoints && estimator_.model().capabilities().all_axes &&
        scenario_.control.switching.method != SwitchMethod::reshard &&
        checkpoint_formats(training).size() > 1) {
      limits.saved_zero = checkpoint_format(training, state_.held->layout.zero).min_zero;
    }
    estimator_.limit(limits);
    if (!state_.held) {
      return situation;
    }
    const Trial& held = *state_.held;
    situation.held = held.layout;
    if (failed || state_.is_stopped) {
      return situation;
    }
    if (held.workload == workload) {
      // A layout that has been seen to run needs no prediction that it fits.
      const bool has_run = state_.is_measured || state_.time_on_workload.value > 0;
      situation.runs = !state_.is_users_own || has_run || score_of(held).fits;
    } else if (const auto tuned = estimator_.retuned(workload, held.layout, state_.is_users_own)) {
      situation.held = tuned;
      situation.runs = true;
    }
    return situation;
  }

  Horizon horizon_for(const Observation& observation, const Situation& situation) {
    constexpr double trial_steps = 20;
    Horizon horizon{.length = guessed_horizon(state_)};
    const Offer* offer = estimator_.offer(as_it_is);
    for (const ShardingId leader : estimator_.leaders()) {
      offer = offer != nullptr ? offer : estimator_.offer(leader);
    }
    if (offer == nullptr) {
      return horizon;
    }
    const Seconds step{estimator_.terms().step_tokens(situation.workload, offer->layout) /
                       offer->tokens_per_s};
    horizon.trial = step * trial_steps;
    horizon.is_known = observation.remaining_steps || phases_known_;
    if (observation.remaining_steps) {
      horizon.length = step * *observation.remaining_steps;
    } else if (phases_known_) {
      const double left = scenario_.phases[state_.phase].amount - state_.phase_done;
      horizon.length = {scenario_.phase_unit == PhaseUnit::seconds ? left
                                                                   : left / offer->tokens_per_s};
    } else {
      horizon.length = std::max(horizon.length, step);
    }
    return horizon;
  }

  static void answer_with(const Offer& offer, Advice& advice) {
    advice.layout = offer.layout;
    advice.step_time = {std::exp(offer.forecast.log_time)};
    advice.tokens_per_s = offer.tokens_per_s;
    advice.slowdown = std::exp(offer.forecast.log_time - offer.forecast.sound_log_time);
  }

  void stay(const Situation& situation, const Moment& moment, Advice& advice) {
    const Offer& held = *estimator_.offer(as_it_is);
    answer_with(held, advice);
    advice.action = Action::stay;
    state_.held = {held.layout, situation.workload};
    explain_stay(estimator_, controller_.candidates().subspan(1), moment, advice);
  }

  void switch_layout(const Situation& situation, const Moment& moment, Advice& advice) {
    const Candidate chosen = controller_.candidates().front();
    explain_switch(estimator_, chosen, moment, advice);
    adopt(situation, chosen.sharding, advice);
  }

  void choose_afresh(const Situation& situation, const Moment& moment, bool failed,
                     Advice& advice) {
    if (!controller_.choose_afresh(moment.horizon)) {
      const bool fits = situation.held && estimator_.search().fits_afresh(situation.workload);
      advice.reason = fits ? AdviceReason::cannot_resume : AdviceReason::nothing_fits;
      state_.is_stopped = true;
      return;
    }
    advice.reason = failed                              ? AdviceReason::out_of_memory
                    : state_.held && !state_.is_stopped ? AdviceReason::cannot_run
                                                        : AdviceReason::start;
    adopt(situation, controller_.current(), advice);
  }

  void adopt(const Situation& situation, ShardingId id, Advice& advice) {
    const Offer& offer = *estimator_.offer(id);
    const Trial next{offer.layout, situation.workload};
    answer_with(offer, advice);
    advice.action = Action::switch_layout;
    if (!options_.job_follows && situation.held) {
      if (situation.runs) {
        state_.held = {*situation.held, situation.workload};
      }
      watch(0, {});
      return;
    }
    state_.is_users_own =
        state_.is_users_own && situation.held && same_sharding(*situation.held, next.layout);
    launch(next);
  }

  Scenario scenario_;
  ControllerOptions options_;
  ControllerState state_;  // but for what `controller_` holds
  LearnedEstimator estimator_;
  Controller controller_;
  bool phases_known_ = false;  // the scenario's phases give the present workload's length
};

JobController::JobController(Scenario scenario, ControllerOptions options, ControllerState state)
    : session_(std::make_unique<Session>(std::move(scenario), options, std::move(state))) {}
JobController::JobController(JobController&&) noexcept = default;
JobController& JobController::operator=(JobController&&) noexcept = default;
JobController::~JobController() = default;

Advice JobController::observe(const Observation& observation) {
  return session_->observe(observation);
}
ControllerState JobController::state() const { return session_->state(); }
const Scenario& JobController::scenario() const { return session_->scenario(); }
Workload JobController::workload_at(int seq) const { return session_->workload_at(seq); }

}  // namespace shardshift
