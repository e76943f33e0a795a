#include "api/wording/why_text.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "analysis/fine_tuning/overflow.hpp"
#include "api/wording/lists.hpp"
#include "api/wording/picks_text.hpp"
#include "api/wording/run_text.hpp"
#include "base/text.hpp"
#include "search/recommended.hpp"

namespace shardshift::api {
namespace {

// "0.2 s less on compute and 0.1 s less on the pipeline bubble"
std::string term_changes_text(const std::vector<TermChange>& changes, std::string_view direction) {
  std::vector<std::string> clauses;
  clauses.reserve(changes.size());
  for (const TermChange& change : changes) {
    clauses.push_back(fill("{} {} on {}", {duration_text(change.amount), direction, change.label}));
  }
  return listed(clauses);
}

// What the second layout does differently, in sentences that call it `subject`.
std::string trade_text(const Comparison& pair, std::string_view subject) {
  const std::string saves = term_changes_text(pair.trade.saves, "less");
  const std::string pays = term_changes_text(pair.trade.pays, "more");
  const std::string spends = saves.empty() && pays.empty()
                                 ? "the same time on every term"
                                 : saves + (saves.empty() || pays.empty() ? "" : ", but ") + pays;
  if (!pair.trade.batches_differ) {
    return fill("In a step, {} spends {}.", {subject, spends});
  }
  return fill("A step of {} holds {}, not {}. For the same tokens, it spends {}.",
              {subject, counted(pair.second.layout.global_batch, "sequence"),
               grouped(pair.first.layout.global_batch), spends});
}

// The sharding, with what else tells two layouts apart where their labels would be the same.
std::string label_against(const Layout& layout, const Layout& other) {
  std::string label = sharding_label(layout);
  Layout on_same_split = other;
  on_same_split.split = layout.split;
  if (!same_sharding(layout, on_same_split)) {
    // How experts are reached can matter more than the degrees.
    Layout same_but_experts = layout;
    same_but_experts.dispatcher = other.dispatcher;
    same_but_experts.ep_overlap = other.ep_overlap;
    const std::string experts = tuning_changes(layout, same_but_experts);
    return experts.empty() ? label : label + " · " + experts;
  }
  if (const std::string tuning = tuning_changes(layout, other); !tuning.empty()) {
    label += " · " + tuning;
  }
  if (layout.split != other.split) {
    label += fill(" · {} in the last chunk", {counted(layout.split.last, "layer")});
  }
  return label;
}

std::string out_of_memory_text(const CostModel& model, const Breakdown& breakdown) {
  // The shortage names the host's memory last.
  const bool of_host = overflow_of(model, breakdown.score).of_host();
  const Term<Bytes>& largest = *std::ranges::max_element(
      of_host ? breakdown.host : breakdown.memory, {}, &Term<Bytes>::amount);
  return fill("{}. The largest need is {} for {}",
              {memory_shortage(model, breakdown.score), gib_text(largest.amount), largest.label});
}

// `winner` names the second layout, and `loser` the first. Both fit.
std::string speed_text(const Comparison& slower_first, std::string_view winner,
                       std::string_view loser) {
  if (slower_first.gain() < min_mentioned_share) {
    return fill("{} is as fast as {}, to within 0.1%.", {winner, loser});
  }
  return fill("{} is {} faster than {}. {}", {winner, percent(slower_first.gain()), loser,
                                              trade_text(slower_first, "the faster layout")});
}

std::string runner_up_text(const Comparison& pair) {
  const std::string other = label_against(pair.first.layout, pair.second.layout);
  // Of two that are as fast, either may be the second.
  return pair.gain() < min_mentioned_share
             ? speed_text(pair, label_against(pair.second.layout, pair.first.layout), other)
             : speed_text(pair, "It", "the runner-up, " + other);
}

std::string value_text(const AxisRow& row, int value) {
  switch (row.values.kind) {
    case AxisKind::count:
      return grouped(value);
    case AxisKind::flag:
      return value == 1 ? "on" : "off";
    case AxisKind::choice:
      return std::string(row.values.names[value]);
    case AxisKind::subset:
      break;
  }
  std::vector<std::string_view> names;
  for (std::size_t bit = 0; bit < row.values.names.size(); ++bit) {
    if (((value >> bit) & 1) != 0) {
      names.push_back(row.values.names[bit]);
    }
  }
  return names.empty() ? "none" : joined(names, " + ");
}

std::string recompute_words(const Layout& layout) {
  if (layout.recompute != Recompute::selective) {
    return layout.recompute == Recompute::none ? "no recompute" : "full recompute";
  }
  return layout.recompute_modules == 0
             ? "selective recompute"
             : "selective recompute of " +
                   value_text(axis_row(Axis::recompute_modules), layout.recompute_modules);
}

std::vector<const AxisRow*> changed_tunings(const Layout& layout, const Layout& other) {
  std::vector<const AxisRow*> rows;
  for (const AxisRow& row : axis_table) {
    // The global batch and the idle GPUs follow from the other axes.
    const bool is_chosen = !row.moves_state && row.depth == Depth::micro_batch;
    if (is_chosen && row.value_in(layout) != row.value_in(other) &&
        (row.matters == nullptr || row.matters(layout))) {
      rows.push_back(&row);
    }
  }
  return rows;
}

}  // namespace

std::string memory_shortage(const CostModel& model, const Score& score) {
  const Overflow over = overflow_of(model, score);
  const std::string of_gpu = fill("{} on a GPU that has {}",
                                  {gib_text(score.required_memory), gib_text(model.capacity())});
  if (!over.of_host()) {
    return "needs " + of_gpu;
  }
  return fill("needs {}{} of host memory on a server that has {}",
              {over.of_gpu() ? of_gpu + ", and " : "", gib_text(score.host_memory),
               gib_text(host_capacity(model))});
}

std::string host_use_text(const CostModel& model, const Score& score) {
  return fill("offloads {} to a host that is taken to have {}",
              {gib_text(score.host_memory), gib_text(host_capacity(model))});
}

std::string tuning_changes(const Layout& layout, const Layout& other) {
  std::string words;
  for (const AxisRow* row : changed_tunings(layout, other)) {
    words += fill("{}{} {}", {words.empty() ? "" : " · ", row->label,
                              value_text(*row, row->value_in(layout))});
  }
  return words;
}

std::string tuning_words(const Layout& layout, const Layout& other) {
  std::vector<std::string> parts;
  for (const AxisRow* row : changed_tunings(layout, other)) {
    if (row->axis != Axis::recompute && row->axis != Axis::recompute_modules) {
      parts.push_back(fill("{} {}", {row->label, value_text(*row, row->value_in(layout))}));
    } else if (const std::string words = recompute_words(layout);
               !std::ranges::contains(parts, words)) {
      parts.push_back(words);
    }
  }
  return listed(parts);
}

std::string comparison_text(const CostModel& model, const Comparison& slower_first) {
  const auto& [a, first] = slower_first.first;
  const auto& [b, second] = slower_first.second;
  if (a == b) {
    return "The two layouts are the same.";
  }
  const std::string loser = label_against(a, b);
  const std::string winner = label_against(b, a);
  if (first.score.fits) {
    return speed_text(slower_first, winner, loser);
  }
  const std::string shortage =
      fill("{} runs out of memory: it {}.", {loser, out_of_memory_text(model, first)});
  if (!second.score.fits) {
    return fill("{} So does {}, which {}.", {shortage, winner, out_of_memory_text(model, second)});
  }
  return fill("{} With {}, a GPU needs {}, which fits. {}",
              {shortage, winner, gib_text(second.score.required_memory),
               trade_text(slower_first, "that layout")});
}

std::string layout_reason_text(const CostModel& model, const Breakdown& breakdown,
                               const LayoutReason& reason) {
  std::string against = reason.comparison ? comparison_text(model, *reason.comparison) : "";
  switch (reason.kind) {
    case LayoutReason::Kind::fastest:
      return (keeps_margin(model) && is_safe(model, breakdown.score)
                  ? "This is the fastest layout that fits with memory to spare."
                  : "This is the fastest layout that fits.") +
             (reason.comparison ? " " + runner_up_text(*reason.comparison) : "");
    case LayoutReason::Kind::outside_limits:
      return "This layout fits, but lies outside the limits of the scenario's search.";
    case LayoutReason::Kind::out_of_memory:
      return fill("This layout runs out of memory: it {}.", {out_of_memory_text(model, breakdown)});
    case LayoutReason::Kind::no_margin:
      return fill(
          "This layout fits in {}, but leaves less than {} free, so a plan passes it over. {}",
          {gib_text(breakdown.score.required_memory), margin_words(model), against});
    case LayoutReason::Kind::beaten:
      break;
  }
  return against;
}

std::string switch_reason_text(const CostModel& model, const SwitchEnds& ends,
                               const SwitchReason& reason) {
  const auto& [from, to, before, after, lost_gpus] = ends;
  const std::string opening =
      "At " + counted(after.seq, "token") +
      (after.gpus == before.gpus ? "" : " on " + counted(after.gpus, "GPU"));
  const std::string old_label = label_against(from, to);
  switch (reason.kind) {
    case SwitchReason::Kind::needed_later:
      return fill(
          "The run needs {} later. That layout is no faster yet than {}, but the switch costs "
          "least now.",
          {sharding_label(to), sharding_label(from)});
    case SwitchReason::Kind::too_few_gpus:
      return fill("{} {}, so the job moves to {}.",
                  {old_label, gpu_shortage(from, after), sharding_label(to)});
    case SwitchReason::Kind::more_gpus:
      return fill(
          "{} uses only {} of the {}, so the job moves to {}.",
          {old_label, grouped(from.used_gpus()), counted(after.gpus, "GPU"), sharding_label(to)});
    case SwitchReason::Kind::no_margin:
      return fill(
          "{}, {} needs at least {}. That leaves less than {} free, so the job moves to {}.",
          {opening, old_label, gib_text(reason.at_smallest.required_memory), margin_words(model),
           sharding_label(to)});
    case SwitchReason::Kind::needs_recompute:
      return fill("{}, {} fits only with {} recompute. That makes {} the faster, by {}. {}",
                  {opening, old_label,
                   recompute_names[std::to_underlying(reason.comparison->first.layout.recompute)],
                   label_against(to, from), percent(reason.comparison->gain()),
                   trade_text(*reason.comparison, "the new layout")});
    case SwitchReason::Kind::beaten:
      return fill("{}, {}", {opening, comparison_text(model, *reason.comparison)});
    case SwitchReason::Kind::rejected:
      break;
  }
  const std::string trouble =
      reason.at_smallest.fits
          ? "cannot run: " + reason.rejection
          : fill("{}. Also, {}", {memory_shortage(model, reason.at_smallest), reason.rejection});
  return fill("{}, {} {}. The job moves to {}.", {opening, old_label, trouble, sharding_label(to)});
}

}  // namespace shardshift::api
