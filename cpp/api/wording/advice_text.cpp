#include "api/wording/advice_text.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "analysis/fine_tuning/overflow.hpp"
#include "api/wording/lists.hpp"
#include "api/wording/why_text.hpp"
#include "base/text.hpp"
#include "frameworks/rules.hpp"

namespace shardshift::api {
namespace {

// "The fewest GPUs that fit are 16, and take 3 days."
std::string fewest_text(std::string_view aim, const SizePoint& point) {
  return point.gpus == 1
             ? fill("One GPU is enough to {}, and takes {}.", {aim, duration_text(point.time)})
             : fill("The fewest GPUs that {} are {}, and take {}.",
                    {aim, grouped(point.gpus), duration_text(point.time)});
}

std::string deadline_text(const SizingCurve& curve, Seconds deadline) {
  if (curve.fewest_in_time) {
    return fewest_text("finish within " + duration_text(deadline), *curve.fewest_in_time) + " ";
  }
  const SizePoint fastest = std::ranges::min(curve.points, {}, &SizePoint::time);
  return fill("No cluster of up to {} finishes within {}: the fastest, of {}, takes {}. ",
              {grouped(curve.max_gpus), duration_text(deadline), grouped(fastest.gpus),
               duration_text(fastest.time)});
}

std::string doubling_text(const SizingCurve& curve, int own_gpus) {
  const auto own = std::ranges::find(curve.points, own_gpus, &SizePoint::gpus);
  const auto doubled = std::ranges::find(curve.points, 2 * own_gpus, &SizePoint::gpus);
  if (own == curve.points.end() || doubled == curve.points.end()) {
    return "";
  }
  const double speedup = own->time / doubled->time;
  const double extra = 2 / speedup - 1;
  return fill(
      "{}{} {} {}. Twice as many take {}: {}× as fast, for {} {} GPU-hours. ",
      {curve.is_own ? "Your " : "", counted(own_gpus, "GPU"), own_gpus == 1 ? "takes" : "take",
       duration_text(own->time), duration_text(doubled->time), rounded(speedup),
       percent(std::abs(extra)), extra < 0 ? "fewer" : "more"});
}

std::string change_text(const Scenario& before, const Remedy& remedy) {
  const Workload& workload = remedy.workload;
  switch (remedy.kind) {
    case RemedyKind::lift_limits:
      return "Lift the limits on the search";
    case RemedyKind::more_gpus: {
      const bool some_have_more = std::ranges::any_of(
          remedy.scenario.phases,
          [&](const Phase& phase) { return phase.workload.gpus > workload.gpus; });
      return fill(some_have_more ? "Use at least {} in every phase" : "Use {}",
                  {counted(workload.gpus, "GPU")});
    }
    case RemedyKind::shorter_sequences:
      return "Shorten sequences to " + counted(workload.seq, "token");
    case RemedyKind::fused_loss:
      return "Fuse the output layer with the loss";
    case RemedyKind::more_memory:
      return fill("Move to the {}", {remedy.scenario.job.cluster.accelerator.label});
    case RemedyKind::recompute:
      return "Allow recompute";
    case RemedyKind::offload: {
      const Offload& offload = remedy.scenario.job.training.offload;
      return offload.any()
                 ? fill("Offload {}the {} to the host",
                        {before.job.training.offload.any() ? "just " : "", offloaded_text(offload)})
                 : "Offload nothing";
    }
    case RemedyKind::eight_bit_state:
      return "Keep the optimizer’s state in 8 bits";
    case RemedyKind::more_host_memory:
      return fill("Give each server {} of host memory",
                  {gib_text(remedy.scenario.job.cluster.host_memory)});
    case RemedyKind::lora:
      return "Train with LoRA";
    case RemedyKind::qlora:
      return "Train with QLoRA";
    case RemedyKind::larger_batch:
      break;
  }
  return fill("Take {} a step", {counted(workload.batch_tokens, "token")});
}

std::string safe_size_text(const SizingCurve& curve) {
  if (!curve.fewest_safe_gpus) {
    return " No size leaves the margin of memory free in every phase.";
  }
  return *curve.fewest_safe_gpus == curve.fewest_that_fit->gpus
             ? ""
             : fill(" It takes {} to leave the margin of memory free in every phase.",
                    {counted(*curve.fewest_safe_gpus, "GPU")});
}

}  // namespace

std::string shortfall_text(const CostModel& model, const Workload& workload,
                           const Shortfall& shortfall) {
  const std::string place =
      fill("at {} on {}", {counted(workload.seq, "token"), counted(workload.gpus, "GPU")});
  if (!shortfall.nearest) {
    return fill("No layout is valid {}: {}.", {place, shortfall.rejection});
  }
  const auto& [layout, score] = *shortfall.nearest;
  const Overflow over = overflow_of(model, score);
  const std::string excess = over.of_gpu() && over.of_host()
                                 ? fill("{} and {}", {gib_text(over.gpu), gib_text(over.host)})
                                 : gib_text(over.gpu + over.host);
  return fill("Nothing fits {}. The nearest, {}, {}: {} too much.",
              {place, sharding_label(layout), memory_shortage(model, score), excess});
}

std::string offloaded_text(const Offload& offload) {
  std::vector<std::string_view> names;
  for (std::size_t part = 0; part < offload_members.size(); ++part) {
    if (offload.*offload_members[part]) {
      names.push_back(offload_names[part]);
    }
  }
  return listed(names);
}

std::string remedy_text(const Scenario& before, const Remedy& remedy) {
  const Scenario& after = remedy.scenario;
  const Training& training = after.job.training;
  std::string text = change_text(before, remedy);
  if (training.framework != before.job.training.framework) {
    text += fill(" in {}", {rules_of(training.framework).label});
  }
  std::vector<std::string_view> helps;
  if (remedy.kind != RemedyKind::fused_loss &&
      training.fused_loss != before.job.training.fused_loss) {
    helps.emplace_back("a fused loss");
  }
  if (remedy.kind != RemedyKind::recompute && remedy.kind != RemedyKind::lift_limits &&
      after.search != before.search) {
    helps.emplace_back("recompute");
  }
  if (!helps.empty()) {
    text += ", with " + listed(helps);
  }
  if (before.control.baseline && !after.control.baseline) {
    text += ", without your layout";
  }
  return changes_what_is_learned(remedy.kind) ? text + " (this changes what is learned)" : text;
}

std::string better_batch_text(const Workload& before, const BetterBatch& better) {
  const Count batch_tokens = better.workload.batch_tokens;
  const double change =
      static_cast<double>(batch_tokens) / static_cast<double>(before.batch_tokens) - 1;
  return fill(
      "A batch of {}, {} {} than yours, allows {} and is {} faster.",
      {counted(batch_tokens / before.seq, "sequence"), percent(std::abs(change)),
       change > 0 ? "more" : "fewer", degrees_label(better.layout.layout), percent(better.gain)});
}

std::string sizing_text(const SizingCurve& curve, int own_gpus, std::optional<Seconds> deadline) {
  if (!curve.fewest_that_fit) {
    return fill("The run does not fit on up to {}.", {counted(curve.max_gpus, "GPU")});
  }
  const std::optional<std::string> note = calibration_note(curve);
  return (deadline ? deadline_text(curve, *deadline) : "") + doubling_text(curve, own_gpus) +
         fewest_text("fit", *curve.fewest_that_fit) + safe_size_text(curve) +
         (note ? " " + *note : "");
}

std::optional<std::string> calibration_note(const SizingCurve& curve) {
  if (!curve.uncalibrated) {
    return std::nullopt;
  }
  const SizePoint& plain = *curve.uncalibrated;
  const Seconds time = std::ranges::find(curve.points, plain.gpus, &SizePoint::gpus)->time;
  const double change = time / plain.time - 1;
  return fill(
      "The {} is calibrated to your runs, which make it take {} {}: on {}, {} rather than {}. An "
      "accelerator that you have not measured is not adjusted, and may rank {} it for that reason "
      "alone.",
      {curve.accelerator.label, percent(std::abs(change)), change > 0 ? "longer" : "less time",
       counted(plain.gpus, "GPU"), duration_text(time), duration_text(plain.time),
       change > 0 ? "above" : "below"});
}

std::vector<TrustNote> trust_notes(const Job& job, const Workload& workload, const Score& score,
                                   const Trust& trust) {
  const Accelerator& accelerator = job.cluster.accelerator;
  constexpr std::array<std::string_view, fit::job_kinds.size()> kinds{
      "a dense model", "an expert model", "a hybrid model", "LoRA or offload"};
  const std::string_view kind = kinds[std::to_underlying(fit::job_kind(job))];
  std::vector<TrustNote> notes;
  if (!trust.evidence.accelerator) {
    notes.push_back(
        {"not_validated",
         fill("{} is not validated: it has no measured runs, and takes the efficiencies of {}.",
              {accelerator.label, find_accelerator(accelerator.relative)->label})});
  } else if (!trust.evidence.combination) {
    notes.push_back(
        {"not_covered", fill("No measured run on {} has {} near {} and {} together, so this is "
                             "an extrapolation.",
                             {accelerator.label, kind, counted(workload.gpus, "GPU"),
                              counted(workload.seq, "token")})});
  }
  if (!trust.evidence.stack) {
    notes.push_back(
        {"not_covered", fill("No measured run has {} on {} with {} kernels.",
                             {kind, framework_names[std::to_underlying(job.training.framework)],
                              kernels_names[std::to_underlying(job.training.kernels)]})});
  }
  if (!trust.evidence.unmeasured.empty()) {
    std::string labels;
    for (const fit::Feature& feature : trust.evidence.unmeasured) {
      labels += fill("{}{}", {labels.empty() ? "" : " or ", feature.label});
    }
    notes.push_back({"not_covered", fill("No measured run has {}, so that cost follows from its "
                                         "FLOPs and bytes alone.",
                                         {labels})});
  }
  if (const Training& training = job.training;
      job.model.has_experts() && training.balanced_routing && training.routing_imbalance == 1 &&
      training.capacity_factor == 0) {
    notes.push_back({"balanced_routing",
                     "This assumes balanced routing, as benchmarks force it. Real routing measured "
                     "4% to 24% slower; turn balanced_routing off to allow for it."});
  }
  if (trust.unused_calibration) {
    notes.push_back(
        {"not_covered", fill("Your measured runs are not on {}, so they do not adjust this answer.",
                             {accelerator.label})});
  }
  if (trust.tight) {
    notes.push_back({"tight", fill("Memory is tight: it needs {} of {} GiB.",
                                   {rounded(in_gib(score.required_memory)),
                                    rounded(in_gib(accelerator.memory))})});
  }
  return notes;
}

}  // namespace shardshift::api
