#include "api/wording/ladder_text.hpp"

#include <algorithm>
#include <utility>

#include "analysis/cost_models.hpp"
#include "api/wording/advice_text.hpp"
#include "api/wording/lists.hpp"
#include "api/wording/why_text.hpp"
#include "base/text.hpp"
#include "frameworks/memory_savers.hpp"
#include "frameworks/rules.hpp"

namespace shardshift::api {
namespace {

constexpr std::array<std::string_view, rung_kind_names.size()> rung_labels{
    "Full", "8-bit state", "Offload", "LoRA", "QLoRA"};
constexpr std::array<std::string_view, rung_kind_names.size()> rungs_in_a_sentence{
    "full training", "8-bit state", "offload", "LoRA", "QLoRA"};

std::string at_own_length(const Rung& rung) {
  if (!rung.scored) {
    return "no layout is valid";
  }
  const Score& score = rung.scored->score;
  if (!rung.run) {
    return "it " + memory_shortage(*make_cost_model(rung.scenario), score);
  }
  return fill("it trains {} tokens/s in {}, and fits a micro-batch of up to {}",
              {rounded(score.tokens_per_s), gib_text(score.required_memory),
               grouped(rung.run->max_micro_batch)});
}

int longest_of(const Rung& rung) {
  return rung.points.empty() ? 0 : rung.points.back().workload.seq;
}

}  // namespace

std::string_view rung_label(RungKind kind) { return rung_labels[std::to_underlying(kind)]; }

std::string rung_settings_text(const Training& own, RungKind kind, const Training& training) {
  std::vector<std::string> parts;
  if (training.trains_adapters()) {
    parts.push_back("rank " + grouped(training.lora_rank));
  }
  if (training.optimizer == Optimizer::adamw_8bit && kind != RungKind::eight_bit_state) {
    parts.emplace_back("8-bit state");
  }
  if (training.offload.any()) {
    parts.push_back(offloaded_text(training.offload) + " on the host");
  }
  if (training.framework != own.framework) {
    parts.push_back(fill("in {}", {rules_of(training.framework).label}));
  }
  return joined(std::vector<std::string_view>(parts.begin(), parts.end()));
}

std::string rung_text(const MethodLadder& ladder, const Rung& rung) {
  const std::string reach =
      rung.points.empty()
          ? fill("It fits at no length from {} up.", {grouped(ladder.min_seq)})
          : fill("Its longest sequence is {}.", {counted(longest_of(rung), "token")});
  return fill("At {} {}. {}", {counted(ladder.workload.seq, "token"), at_own_length(rung), reach});
}

std::string ladder_text(const MethodLadder& ladder) {
  const std::string place = fill(
      "At {} on {}", {counted(ladder.workload.seq, "token"), counted(ladder.workload.gpus, "GPU")});
  std::vector<std::string_view> fitting;
  for (const Rung& rung : ladder.rungs) {
    if (rung.run) {
      fitting.push_back(rungs_in_a_sentence[std::to_underlying(rung.kind)]);
    }
  }
  const Rung& furthest = *std::ranges::max_element(ladder.rungs, {}, longest_of);
  if (longest_of(furthest) == 0) {
    return place + " no way of training fits, nor does one at a shorter length.";
  }
  std::string ways = "no way of training fits";
  if (fitting.size() == ladder.rungs.size()) {
    ways = "every way of training fits";
  } else if (!fitting.empty()) {
    ways = fill(fitting.size() == 1 ? "only {} fits" : "these fit: {}", {listed(fitting)});
  }
  return fill("{}, {}. The longest sequence that fits is {}, with {}.",
              {place, ways, counted(longest_of(furthest), "token"),
               rungs_in_a_sentence[std::to_underlying(furthest.kind)]});
}

std::vector<std::string> ladder_notes(const Scenario& scenario, const MethodLadder& ladder) {
  std::vector<std::string> notes{
      "LoRA and QLoRA train small adapters beside frozen weights, so they change what is learned."};
  for (const Rung& rung : ladder.rungs) {
    if (rung.run && rung.scored->score.host_memory.value > 0) {
      notes.push_back(fill("With {}, the job {}.",
                           {rungs_in_a_sentence[std::to_underlying(rung.kind)],
                            host_use_text(*make_cost_model(rung.scenario), rung.scored->score)}));
    }
  }
  const Training& training = scenario.job.training;
  if (!training.fused_loss && memory_savers_of(training.framework).fused_loss) {
    notes.emplace_back("The loss keeps its logits. A fused loss would let longer sequences fit.");
  }
  const int positions = scenario.job.model.max_position_embeddings;
  if (positions > 0 && std::ranges::any_of(ladder.rungs, [&](const Rung& rung) {
        return longest_of(rung) > positions;
      })) {
    notes.push_back(fill("The model's own context is {}; to train past that, extend its positions.",
                         {counted(positions, "token")}));
  }
  return notes;
}

}  // namespace shardshift::api
