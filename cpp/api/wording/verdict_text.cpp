#include "api/wording/verdict_text.hpp"

#include <utility>
#include <vector>

#include "api/wording/estimates.hpp"
#include "api/wording/run_text.hpp"
#include "api/wording/why_text.hpp"
#include "base/text.hpp"
#include "domain/layout/idle_text.hpp"

namespace shardshift::api {
namespace {

std::string speedup_text(double ratio) {
  return ratio < 1.1 ? fill("{}% faster than", {estimate(100 * (ratio - 1))})
                     : fill("{}× as fast as", {rounded(ratio)});
}

// As a comparison of two layouts gives it, so that the two read the same.
std::string gain_percent(double ratio) {
  return ratio < 1.01 ? estimate(100 * (ratio - 1)) + "%" : percent(ratio - 1);
}

std::string changes_text(int count) { return counted(count, "change") + " of layout"; }

// Each clause begins with a lower-case word, and each sentence after the first with a space.
class VerdictWriter {
 public:
  VerdictWriter(const Plans& plans, const Verdict& verdict)
      : plans_(&plans),
        verdict_(&verdict),
        price_(&plans.run.scenario.control.price),
        optimum_(&plans.optimal.outcome),
        held_(&(verdict.one_phase ? plans : plans.statics()).robust.outcome) {}

  [[nodiscard]] std::string text() const {
    switch (verdict_->kind) {
      case VerdictKind::no_fit:
        return fill("the run cannot complete: {}.", {stop_text(*verdict_->stop)});
      case VerdictKind::must_switch:
        return must_switch();
      case VerdictKind::switch_layout:
        return gain() + leaving();
      case VerdictKind::stay_put:
        break;
    }
    switch (verdict_->stay_reason) {
      case StayReason::retuning_pays:
        return retune() + leaving();
      case StayReason::restart_costs:
        return restart_costs();
      case StayReason::inside_error:
        return inside_error();
      case StayReason::no_gain:
        break;
    }
    return no_gain();
  }

 private:
  [[nodiscard]] const std::optional<YourLayout>& yours() const { return verdict_->yours; }
  [[nodiscard]] bool retuning_gains() const {
    return yours() && exceeds(yours()->retuning_speedup);
  }
  [[nodiscard]] bool must_retune() const { return yours() && yours()->job.stop; }

  [[nodiscard]] std::string_view reference() const {
    if (yours() && yours()->retuning_speedup != 1) {
      return "your layout retuned";
    }
    return yours() ? "your layout" : "the best single layout";
  }

  [[nodiscard]] std::string must_switch() const {
    const std::string duration = duration_text(optimum_->time);
    if (yours() && verdict_->stop) {
      return fill(
          "your layout cannot complete the run, since {}; the plan does, in {}.",
          {verdict_->stop->kind == StopReason::Kind::nothing_fits ? "it does not fit at the start"
                                                                  : stop_text(*verdict_->stop),
           duration});
    }
    return fill("no single layout can run every phase; with {} the run completes in {}.",
                {changes_text(optimum_->switches), duration});
  }

  [[nodiscard]] std::string gain() const {
    std::string move = optimum_->switches > 0 ? changes_text(optimum_->switches) : "another layout";
    if (verdict_->regroups) {
      move = "dynamic context parallelism" + (optimum_->switches > 0 ? " and " + move : "");
    }
    std::string sentence =
        fill("with {} the run trains {} {}", {move, speedup_text(*verdict_->speedup), reference()});
    if (plans_->run.model.capabilities().fitted) {
      sentence += ". " + capitalised(savings());
    }
    if (must_retune()) {
      return fill("{}. As your job stands, {}.", {sentence, stop_text(*yours()->job.stop)});
    }
    if (retuning_gains()) {
      return fill(
          "{}. Retuning alone gains {} on your job as it stands, so the gain in all is {}.",
          {sentence, gain_percent(*yours()->retuning_speedup), gain_percent(*yours()->speedup)});
    }
    return sentence + ".";
  }

  [[nodiscard]] std::string savings() const {
    const auto& [seconds, gpu_seconds, tokens] = *verdict_->savings;
    if (plans_->run.timed()) {
      return fill("in the same {} it trains {} more tokens",
                  {duration_estimate(optimum_->time),
                   span_text(token_estimate(tokens.low), token_estimate(tokens.high))});
    }
    std::string time = fill("it takes {} and saves {}",
                            {duration_estimate(optimum_->time), duration_span(seconds)});
    if (gpu_seconds.low <= 0) {
      return time;
    }
    const double low = gpu_seconds.low / seconds_per_hour;
    const double high = gpu_seconds.high / seconds_per_hour;
    return fill("{}, which is {} GPU-hours or {}",
                {time, span_text(estimate(low), estimate(high)),
                 span_text(money_estimate(*price_, low * price_->per_gpu_hour),
                           money_estimate(*price_, high * price_->per_gpu_hour))});
  }

  // What a new layout adds to the retuned one.
  [[nodiscard]] std::string further_gain() const {
    if (!exceeds(verdict_->speedup)) {
      return "A new layout would add nothing.";
    }
    const std::string in_all =
        yours()->speedup ? fill(", for {} in all", {gain_percent(*yours()->speedup)}) : "";
    const std::string doubt =
        exceeds(verdict_->speedup, verdict_->error)
            ? "too little for its longer restart"
            : fill("inside the prediction's error of {}%", {estimate(100 * verdict_->error)});
    return fill("A new layout would add {}{}; that step is {}.",
                {gain_percent(*verdict_->speedup), in_all, doubt});
  }

  [[nodiscard]] std::string retune() const {
    const AsItStands& job = yours()->job;
    if (job.stop) {
      return fill("keep your layout, but retune it: as it stands, {}. {}",
                  {stop_text(*job.stop), further_gain()});
    }
    const std::string tuning = tuning_changes(job.retuned->layout, job.first->layout, ", ");
    return fill("keep your layout, but retune it{}: that alone is {} faster. {}",
                {tuning.empty() ? " in each phase" : " to " + tuning,
                 gain_percent(*yours()->retuning_speedup), further_gain()});
  }

  [[nodiscard]] std::string amount_left(const Leaving& leaving) const {
    return plans_->run.timed() ? token_estimate(leaving.extra_tokens) + " more tokens"
                               : duration_estimate(leaving.saved) + " saved";
  }

  [[nodiscard]] std::string leaving() const {
    if (!yours() || !yours()->leaving) {
      return "";
    }
    return fill(" Leaving a running job costs a restart of {}, which leaves {}.",
                {duration_estimate(yours()->leaving->restart), amount_left(*yours()->leaving)});
  }

  [[nodiscard]] std::string restart_costs() const {
    const Leaving& leaving = *yours()->leaving;
    const bool new_layout = exceeds(verdict_->speedup, verdict_->error);
    const double ratio = new_layout ? *yours()->speedup : *yours()->retuning_speedup;
    const Outcome& better = new_layout ? *optimum_ : *held_;
    const Outcome& stands = yours()->job.outcome;
    return fill(
        "stay put if your job is running: from the start, {} would be {} faster and {}, but "
        "leaving "
        "a running job costs a restart of {}, which leaves {}.",
        {new_layout ? "another layout" : "retuning it", gain_percent(ratio),
         plans_->run.timed()
             ? fill("train {} more tokens", {token_estimate(better.tokens - stands.tokens)})
             : "save " + duration_estimate(stands.time - better.time),
         duration_estimate(leaving.restart),
         exceeds(leaving.speedup) ? amount_left(leaving) + ", inside the prediction's error"
                                  : "nothing"});
  }

  [[nodiscard]] std::string inside_error() const {
    if (verdict_->only_layout && !yours()) {
      return one_phase(*verdict_->only_layout);
    }
    if (retuning_gains()) {
      return fill("stay put: retuning your layout would gain {}, inside the prediction's error. {}",
                  {gain_percent(*yours()->retuning_speedup), further_gain()});
    }
    return fill(
        "stay put: changing layout would gain {}% over {}, which is inside the prediction's error "
        "of {}%.",
        {estimate(100 * (*verdict_->speedup - 1)), reference(), estimate(100 * verdict_->error)});
  }

  [[nodiscard]] std::string one_phase(const Scored& only) const {
    const auto& [layout, score] = only;
    const CostModel& model = plans_->run.model;
    std::string time = duration_text(held_->time);
    const std::string work =
        plans_->run.timed() ? fill("trains {} tokens in {}", {token_estimate(held_->tokens), time})
                            : "takes " + time;
    const double money = held_->gpu_seconds / seconds_per_hour * price_->per_gpu_hour;
    const std::string tuning = tuning_changes(layout, Layout{}, ", ");
    // One GPU has no split to name.
    const std::string best =
        layout.used_gpus() == 1 && !tuning.empty()
            ? "It runs fastest with " + tuning
            : fill("The best layout is {}{}",
                   {sharding_label(layout), tuning.empty() ? "" : " with " + tuning});
    return fill(
        "it fits with {} to spare, and {}, for about {}. {}, at {} tokens/s.{}",
        {gib_text(model.capacity() - score.required_memory), work, money_estimate(*price_, money),
         best, estimate(held_->tokens_per_s()),
         score.host_memory.value > 0 ? fill(" It {}.", {host_use_text(model, score)}) : ""});
  }

  [[nodiscard]] std::string no_gain() const {
    if (yours() && exceeds(1 / yours()->speedup.value_or(1))) {
      return "stay put: as it stands your job is faster than any layout that the search offers.";
    }
    if (verdict_->only_layout) {
      return one_phase(*verdict_->only_layout);
    }
    const Plans& statics = plans_->statics();
    const std::string label =
        sharding_label(statics.run.rates.sharding(statics.robust.schedule.front().sharding));
    const bool rescales = held_->switches > 0;
    return fill(
        "stay put: {} is the best for the whole run{}, and no {}switch would pay for itself.",
        {label, rescales ? ", with dp following the GPUs" : "", rescales ? "other " : ""});
  }

  const Plans* plans_;
  const Verdict* verdict_;
  const Price* price_;
  const Outcome* optimum_;
  const Outcome* held_;
};

std::string idle_gpus_text(const IdleGpus& idle, int node_gpus) {
  const std::string where =
      idle.in_every_phase ? " " : fill(" At {}, ", {counted(idle.workload.seq, "token")});
  if (idle.is_fastest ||
      idle.layout.used_gpus() == launchable_gpus(idle.workload.gpus, node_gpus)) {
    return where + idle_text(idle.layout, node_gpus);
  }
  return fill("{}{} of the {} GPUs {} left idle.",
              {where, grouped(idle.layout.idle_gpus), grouped(idle.workload.gpus),
               idle.layout.idle_gpus == 1 ? "is" : "are"});
}

// Without a fixed batch, the speedup depends strongly on what a phase is measured in.
std::string phase_unit_text(const Plans& plans) {
  if (plans.run.model.capabilities().fixed_batch || plans.optimal.outcome.switches == 0) {
    return "";
  }
  return plans.run.timed() ? "Each phase runs for a set time."
                           : "Each phase trains a set number of tokens.";
}

// The break-even is of one fixed cost, and the run's own switches may each cost something else. So
// it is only set against them where the two tell the same story.
std::string break_even_text(const Plans& plans, const Verdict& verdict) {
  const Seconds limit = plans.break_even.value_or(Seconds{});
  const Outcome& optimum = plans.optimal.outcome;
  if (limit.value == 0) {
    return "";
  }
  if (!exceeds(verdict.speedup)) {
    return limit <= plans.cost.max_stall() * 1.001
               ? fill("Switching would pay if a switch cost less than {}.", {duration_text(limit)})
               : "";
  }
  if (optimum.switches == 0) {
    return "";
  }
  const Seconds each = optimum.switching / optimum.switches;
  const bool restarts_anyway =
      plans.cost.settings().restarts() && each < plans.cost.max_stall() * 0.999;
  const std::string cost =
      each.value == 0 && !restarts_anyway
          ? "is free"
          : fill(restarts_anyway ? "adds {} to the restarts that the run has anyway" : "takes {}",
                 {duration_text(each)});
  if (each >= limit) {
    return fill("Here a switch {}.", {cost});
  }
  return fill(verdict.kind == VerdictKind::switch_layout
                  ? "Here a switch {}; staying put wins once each costs {}."
                  : "Here a switch {}; a new layout gains nothing at all once each costs {}.",
              {cost, duration_text(limit)});
}

std::string restart_text(const RestartCost& restart) {
  const std::string expected = duration_estimate({restart.seconds.expected});
  return restart.measured ? fill("A restart takes {}, as measured in your job.", {expected})
                          : fill("A restart takes about {} ({}, going by published runs).",
                                 {expected, duration_span(restart.seconds)});
}

}  // namespace

std::string verdict_text(const Plans& plans, const Verdict& verdict) {
  const CostModel& model = plans.run.model;
  return opened(model, VerdictWriter(plans, verdict).text()) +
         (verdict.idle ? idle_gpus_text(*verdict.idle, model.gpus_per_node()) : "");
}

std::string switch_cost_text(const Plans& plans, const Verdict& verdict) {
  if (verdict.one_phase) {
    return "";
  }
  const std::string unit = phase_unit_text(plans);
  const std::string limit = break_even_text(plans, verdict);
  const std::string cliff = limit.empty() ? "" : break_even_note(plans).value_or("");
  const std::string restart = verdict.restart.transform(restart_text).value_or("");
  std::vector<std::string_view> sentences{unit, restart, limit, cliff};
  std::erase(sentences, "");
  return joined(sentences, " ");
}

std::optional<std::string> break_even_note(const Plans& plans) {
  if (!plans.break_even || !plans.break_even_is_cliff) {
    return std::nullopt;
  }
  return fill(
      "The gain ends abruptly at {} because of a rule: a stall may not take up a whole timed "
      "phase.",
      {duration_text(*plans.break_even)});
}

}  // namespace shardshift::api
