#include "api/wording/run_text.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace shardshift::api {
namespace {

std::string switch_note(const SwitchSettings& settings) {
  switch (settings.method) {
    case SwitchMethod::restart:
      return fill(
          "A restart is assumed, not measured: a checkpoint written and read at {} GB/s, and {} to "
          "start. Every strategy restarts at each new phase.",
          {rounded(settings.storage_bandwidth / gbyte_per_s(1)), duration_text(settings.startup)});
    case SwitchMethod::fitted:
      return fill("A restart {}. Every strategy restarts at each new phase.",
                  {settings.measured_restart
                       ? "is taken to last as long as the one that you measured"
                       : "is fitted on published start-up and checkpoint times, which leave out "
                         "the scheduler's queue"});
    case SwitchMethod::reshard:
      return fill(
          "Resharding in place needs a runtime that can do it. Its {} to regroup is assumed, not "
          "measured.",
          {duration_text(settings.regroup)});
    case SwitchMethod::fixed:
      break;
  }
  return settings.fixed.value > 0 ? fill("Each switch is assumed to stall the job for {}.",
                                         {duration_text(settings.fixed)})
                                  : "Switches are assumed to be free.";
}

}  // namespace

std::string opened(const CostModel& model, std::string_view clause) {
  const Capabilities capabilities = model.capabilities();
  return capabilities.fitted ? capitalised(clause)
                             : fill("By the {}, {}", {capabilities.label, clause});
}

std::string gpu_shortage(const Layout& layout, const Workload& workload) {
  return fill("needs {} and there {} {}",
              {counted(layout.used_gpus(), "GPU"), workload.gpus == 1 ? "is" : "are",
               grouped(workload.gpus)});
}

std::string stop_cause(const StopReason& stop) {
  const std::string length = counted(stop.workload.seq, "token");
  switch (stop.kind) {
    case StopReason::Kind::stalled:
      return "a stall takes up the whole phase at " + length;
    case StopReason::Kind::no_nodes:
      return "every node is lost";
    case StopReason::Kind::nothing_fits:
      return fill("no layout fits at {} on {}{}",
                  {length, counted(stop.workload.gpus, "GPU"),
                   stop.host_is_full ? ", for want of host memory" : ""});
    case StopReason::Kind::too_few_gpus:
      return gpu_shortage(*stop.sharding, stop.workload);
    case StopReason::Kind::out_of_memory:
      return fill("runs out of {}memory at {}", {stop.host_is_full ? "host " : "", length});
    case StopReason::Kind::no_margin:
      return "leaves too little memory free at " + length;
    case StopReason::Kind::rejected:
      break;
  }
  return fill("cannot run at {}: {}", {length, stop.rejection});
}

std::string stop_text(const StopReason& stop) {
  if (stop.sharding) {
    return sharding_label(*stop.sharding) + " " + stop_cause(stop);
  }
  return (stop.kind == StopReason::Kind::rejected ? "it " : "") + stop_cause(stop);
}

std::string standing_text(std::optional<double> behind) {
  if (!behind) {
    return "does not complete";
  }
  if (*behind < min_mentioned_share / 2) {
    return "takes no longer";
  }
  return *behind < 1 ? fill("takes {} longer", {percent(*behind)})
                     : fill("takes {}× as long", {rounded(1 + *behind)});
}

std::vector<std::string> notes_on(const Plans& plans, bool may_switch) {
  const ControlSettings& control = plans.run.scenario.control;
  std::vector<std::string> notes;
  if (may_switch) {
    notes.push_back(switch_note(control.switching));
  }
  if (control.workload.lengths) {
    notes.emplace_back(
        "The step lengths stand in for the phases. Each step is padded to its bucket, and only "
        "real tokens count in the totals. To mix lengths within a step, give a phase documents.");
  }
  if (!plans.run.model.capabilities().real_job &&
      std::ranges::any_of(plans.run.scenario.phases,
                          [](const Phase& phase) { return phase.workload.documents != nullptr; })) {
    notes.emplace_back(
        "The teaching formula ignores documents, and takes every sequence as whole.");
  }
  if (control.workload.failures) {
    notes.push_back(
        fill("A failure costs every strategy the work since the last checkpoint, taken every {}. "
             "The optimal schedule knows when nodes will fail.",
             {duration_text(control.workload.failures->checkpoint_interval)}));
  }
  if (plans.optimal.gap > 0) {
    notes.push_back(
        fill("The run is too large to search in full: a better schedule could gain at most {}%.",
             {rounded(100 * plans.optimal.gap)}));
  }
  return notes;
}

}  // namespace shardshift::api
