#include "frameworks/launch.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/ascii.hpp"
#include "base/text.hpp"
#include "domain/layout/idle_text.hpp"
#include "domain/layout/rank_grid.hpp"
#include "frameworks/checkpoints.hpp"
#include "frameworks/rules.hpp"

namespace shardshift {
namespace {

// Tokens can pass what a Count holds, and a double is exact for any real run.
double tokens_through(std::span<const Leg> legs) {
  double tokens = 0;
  for (const Leg& leg : legs) {
    const auto step = static_cast<double>(leg.step_tokens());
    tokens = (std::ceil(tokens / step) + static_cast<double>(leg.steps())) * step;
  }
  return tokens;
}

std::string shell_words(std::span<const std::string> words) {
  std::string text;
  for (const std::string& word : words) {
    const bool starts_line = word.starts_with("--") || word.starts_with("activation-checkpoint:");
    text.append(starts_line ? "\n  " : " ").append(shell_word(word));
  }
  return text + "\n";
}

std::string on_length(const ModelShape& model, int seq) {
  if (model.learned_positions > 0 && seq > model.learned_positions) {
    return fill(
        "The length of {} passes the model's {} learned positions, so its position embedding must "
        "grow.",
        {grouped(seq), grouped(model.learned_positions)});
  }
  if (model.max_position_embeddings > 0 && seq > model.max_position_embeddings) {
    return fill(
        "The length of {} passes the model's max_position_embeddings of {}, so RoPE needs "
        "extending.",
        {grouped(seq), grouped(model.max_position_embeddings)});
  }
  return "";
}

}  // namespace

Count LegInRun::batches_before() const {
  const double before = tokens_through({legs.data(), &leg});
  return saturated_count(std::ceil(before / static_cast<double>(leg.step_tokens())));
}

double LegInRun::run_tokens() const { return tokens_through(legs); }

int LegInRun::gpus_per_server() const {
  return std::min(leg.layout.used_gpus(), server_gpus(job.cluster.gpus_per_node));
}

void Launch::add(std::initializer_list<std::string_view> words) {
  args.insert(args.end(), words.begin(), words.end());
}

void Launch::add(std::string_view flag, Count value) { add({flag, std::to_string(value)}); }

std::span<const Target* const> targets() {
  static constexpr std::array all{&megatron_target, &torchtitan_target, &deepspeed_target,
                                  &accelerate_target};
  return all;
}

Launch write_launch(const Target& target, const LegInRun& place) {
  Launch launch = target.write(place);
  const Leg& leg = place.leg;
  if (const std::string warning = on_length(place.job.model, leg.workload.seq); !warning.empty()) {
    launch.warnings.insert(launch.warnings.begin(), warning);
  }
  if (const Block* block = find_block(place.job.model, target.missing_blocks)) {
    launch.warnings.push_back(
        fill("{} has no {} layer. These flags suit only a version or a fork that adds it.",
             {target.version, block->label}));
  }
  if (leg.samples_are_documents()) {
    launch.warnings.push_back(
        fill("The batch counts documents: {} of them hold {} tokens on average.",
             {grouped(leg.layout.global_batch), grouped(leg.step_tokens())}));
  } else if (const Count batch = leg.step_tokens(); batch != leg.workload.batch_tokens) {
    launch.warnings.push_back(
        fill("The batch is {} tokens, the nearest to {} that this layout allows.",
             {grouped(batch), grouped(leg.workload.batch_tokens)}));
  }
  if (leg.layout.idle_gpus > 0) {
    launch.warnings.push_back(fill("Launch on {} of the {} GPUs. {}",
                                   {grouped(leg.layout.used_gpus()), grouped(leg.workload.gpus),
                                    idle_text(leg.layout, place.job.cluster.gpus_per_node)}));
  }
  if (place.ends_within_a_server()) {
    launch.warnings.push_back(
        fill("The last node runs {} where the others run {}. Set NODE_RANK before you source "
             "layout.sh, and give each node that rank in the launcher.",
             {grouped(place.gpus_on_last_server()), grouped(place.gpus_per_server())}));
  }
  const bool mixes = leg.workload.documents != nullptr && leg.workload.packing != Packing::padded;
  if (mixes && leg.workload.packing == Packing::balanced) {
    launch.warnings.emplace_back(
        "The prediction assumes a data loader of your own that deals each step's documents to the "
        "ranks by their work. Set the phase's packing to packed to plan without one.");
  }
  if ((mixes || leg.workload.document_length > 0) && target.framework != Framework::megatron) {
    launch.warnings.emplace_back(
        "The prediction assumes that the data loader masks packed documents from each other, and "
        "that attention skips what is masked.");
  }
  if (const Leg* previous = place.previous();
      previous != nullptr &&
      !can_resume({.framework = target.framework}, previous->layout, leg.layout)) {
    launch.checkpoint.insert(launch.checkpoint.begin(),
                             fill("{} cannot load the optimizer's state of {} into {}, so it needs "
                                  "a converter of your own.",
                                  {rules_of(target.framework).label,
                                   sharding_label(previous->layout), sharding_label(leg.layout)}));
  }
  return launch;
}

std::vector<UnmetOption> meet_options(const Target& target, Job& job) {
  const Accelerator& gpu = job.cluster.accelerator;
  Training& training = job.training;
  OptionLog log;
  log.replace(training.precision == Precision::fp8 && training.fp8_recipe == Fp8Recipe::mxfp8 &&
                  gpu.fp4_peak.value == 0,
              training.fp8_recipe, Fp8Recipe::tensorwise,
              {"fp8_recipe", "this GPU has no MXFP8", "tensorwise scaling"});
  log.unmet.append_range(target.meet(job));
  return log.unmet;
}

void meet_fsdp_offload(OptionLog& log, Training& training) {
  constexpr UnmetOption both{"offload", "FSDP offloads the weights and the optimizer together",
                             "both"};
  log.replace(training.offload.optimizer, training.offload.weights, true, both);
  log.replace(training.offload.weights, training.offload.optimizer, true, both);
}

bool overlaps_tp(const Job& job, const Layout& layout) {
  const int node = job.cluster.gpus_per_node;
  const bool in_node = layout.used_gpus() <= node || node % layout.tp == 0 ||
                       (node > max_server_gpus && layout.tp <= node);
  return job.training.overlap && layout.sequence_parallel && in_node &&
         job.cluster.accelerator.peer_to_peer;
}

std::string shell_word(std::string_view word) {
  const auto is_plain = [](char letter) {
    return is_letter(letter) || is_digit(letter) || std::string_view("-_.:").contains(letter);
  };
  return fill(std::ranges::all_of(word, is_plain) ? "{}" : "'{}'", {word});
}

std::string why_inexpressible(const Target& target, Job job, int seq, const Layout& layout) {
  if (layout.pp > 1 && !target.why_no_pipeline.empty()) {
    return std::string(target.why_no_pipeline);
  }
  job.training.framework = target.framework;
  const LayoutRules rules(job, seq);
  return rules.describe(rules.check(layout), layout);
}

NamedText shell_file(const Launch& launch, const LegInRun& place) {
  std::string text = "# Source this, and end your command with \"${LAYOUT_ARGS[@]}\".\n";
  for (const NamedText& variable : launch.env) {
    text += fill("export {}={}\n", {variable.name, shell_word(variable.text)});
  }
  text += fill("NNODES={}\nGPUS_PER_NODE={}\n",
               {std::to_string(place.servers()), std::to_string(place.gpus_per_server())});
  if (place.ends_within_a_server()) {
    text += fill("WORLD_SIZE={}\nif [ \"${NODE_RANK:-0}\" -eq {} ]; then GPUS_PER_NODE={}; fi\n",
                 {std::to_string(place.leg.layout.used_gpus()), std::to_string(place.servers() - 1),
                  std::to_string(place.gpus_on_last_server())});
  }
  if (!launch.first_start_args.empty()) {
    text += fill(
        "# Set RESUMING=1 once this launch has saved a checkpoint of its own.\n"
        "LAYOUT_ARGS=()\nif [ -z \"${RESUMING:-}\" ]; then LAYOUT_ARGS=({}); fi\n",
        {shell_words(launch.first_start_args)});
  }
  return {"layout.sh",
          text + fill("LAYOUT_ARGS{}=({})\n",
                      {launch.first_start_args.empty() ? "" : "+", shell_words(launch.args)})};
}

}  // namespace shardshift
