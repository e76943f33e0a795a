#include "api/wording/control_text.hpp"

#include <cmath>

#include "base/text.hpp"

namespace shardshift::api {
namespace {

std::string off_by_text(double factor) {
  const double times = factor < 1 ? 1 / factor : factor;
  return fill("about {} times {} than predicted",
              {rounded(times < 10 ? std::round(times * 10) / 10 : std::round(times)),
               factor < 1 ? "faster" : "slower"});
}

// "the network between nodes seems about 8 times slower than predicted"
std::string finding_text(const Finding& finding) {
  return fill("{} seems {}", {finding.label, off_by_text(finding.factor)});
}

// What the measurements have shown, as a clause; empty where they are as predicted.
std::string lesson_text(const Advice& advice) {
  constexpr double notable = 1.15;
  if (advice.finding) {
    return finding_text(*advice.finding);
  }
  const Alternative* left = advice.alternative ? &*advice.alternative : nullptr;
  const double slowdown = left != nullptr ? left->running_slowdown : advice.slowdown;
  return slowdown > notable || slowdown < 1 / notable ? "steps are " + off_by_text(slowdown) : "";
}

std::string advantage_text(const Alternative& other) {
  return other.speedup < 2 ? percent(other.speedup - 1) + " faster"
                           : rounded(other.speedup) + " times as fast";
}

std::string horizon_text(const Advice& advice) {
  return fill(advice.horizon_is_known ? "the {} that this workload has left"
                                      : "the {} that this workload can be expected to last",
              {duration_text(advice.horizon)});
}

std::string comparison_text(const Advice& advice, const Alternative& other) {
  const std::string label = sharding_label(other.layout);
  const std::string name = other.only_retunes ? label + " with other settings" : label;
  const bool is_free = other.cost.value <= 0;
  const std::string cost = is_free ? "a free switch" : "a switch of " + duration_text(other.cost);
  switch (advice.reason) {
    case AdviceReason::pays:
      return is_free
                 ? fill("{} should be {}, and the switch costs nothing",
                        {name, advantage_text(other)})
                 : fill("{} should be {}, which pays for {}", {name, advantage_text(other), cost});
    case AdviceReason::trial:
      return fill("{} may be faster, and finding out is worth {}", {name, cost});
    case AdviceReason::prepares:
      return fill("{} pays for {} in the phases to come", {name, cost});
    case AdviceReason::within_doubt:
      if (other.speedup <= 1) {
        return fill("{} may be faster, but finding out is not yet worth {}",
                    {name, is_free ? "the risk" : cost});
      }
      return fill("{} looks {}, but that is within the doubt of the prediction",
                  {name, advantage_text(other)});
    default:
      return fill("{} should be {}, too little to pay for {} in {}",
                  {name, advantage_text(other), cost, horizon_text(advice)});
  }
}

std::string reason_text(const Advice& advice) {
  const std::string label = advice.layout ? sharding_label(*advice.layout) : "";
  switch (advice.reason) {
    case AdviceReason::start:
      return fill("{} is the best layout to start this workload on", {label});
    case AdviceReason::cannot_run:
      return fill("the present layout cannot run this workload, and {} is the best that can",
                  {label});
    case AdviceReason::out_of_memory:
      return fill("the last layout ran out of memory, and {} is the best that needs less", {label});
    case AdviceReason::fastest:
      return fill("no layout that the job can switch to looks faster than {}", {label});
    case AdviceReason::unmeasured:
      return fill("{} has only just started, and has no steady steps yet", {label});
    case AdviceReason::nothing_fits:
      return advice.has_run_out_of_memory
                 ? "no layout runs this workload in less memory than one that has run out"
                 : "no layout fits this workload on these GPUs";
    case AdviceReason::cannot_resume:
      return "no layout that fits this workload can load the job's checkpoints";
    default:
      return advice.alternative ? comparison_text(advice, *advice.alternative) : "";
  }
}

}  // namespace

std::string fault_text(std::string_view label, double factor, const std::optional<Finding>& finding,
                       Seconds found_at) {
  const std::string hidden = factor > 1 ? fill("Unknown to the controller, {} is {} times slower.",
                                               {label, rounded(factor)})
                                        : "Nothing is slower than predicted.";
  if (finding) {
    return fill("{} After {}, the controller finds {} {}.",
                {hidden, duration_text(found_at), finding->label, off_by_text(finding->factor)});
  }
  return hidden + (factor > 1 ? " The layouts that it runs do not single that out."
                              : " The controller finds no fault.");
}

std::string control_why(const Advice& advice) {
  const char* verb = advice.action == Action::stay   ? "Stay"
                     : advice.action == Action::none ? "Stop"
                                                     : "Switch";
  const std::string lesson = advice.action == Action::none ? "" : lesson_text(advice);
  const char* aside =
      advice.taken == StepsTaken::outlier ? "; the last steps are set aside unless they last" : "";
  return fill("{}: {}{}{}{}.", {advice.reason == AdviceReason::start ? "Start" : verb,
                                reason_text(advice), lesson.empty() ? "" : "; ", lesson, aside});
}

}  // namespace shardshift::api
