#pragma once

#include <map>
#include <string>
#include <utility>

#include "cost/transformer/layer/model_shard.hpp"
#include "cost/transformer/transformer_model.hpp"
#include "domain/model/model_presets.hpp"
#include "fit/measured_accuracy.hpp"
#include "fit/parameters.hpp"
#include "fit_tool/generated_code.hpp"
#include "fit_tool/text.hpp"
#include "search/search.hpp"

namespace shardshift::fit {

// A constant that no run moved from its prior is in italics.
inline std::string constants_table(Owner owner, transformer::Constants constants) {
  std::vector<std::string> head{"constant", "meaning", "bounds"};
  std::vector<std::vector<std::string>> rows;
  for (const Parameter& parameter : parameters()) {
    if (parameter.owner != owner) {
      continue;
    }
    if (parameter.row == 0) {
      rows.push_back({fill("`{}`", {parameter.name}), std::string(parameter.meaning),
                      digits(parameter.prior.least, 4) + " to " + digits(parameter.prior.most, 4)});
    }
    if (rows.size() == 1) {
      head.emplace_back(row_name(owner, parameter.row));
    }
    const double value = parameter.in(constants);
    rows.back().push_back(fill(value == parameter.prior.value ? "*{}*" : "{}", {digits(value, 3)}));
  }
  std::string table = table_head(head);
  for (const auto& row : rows) {
    table += table_row(row);
  }
  return table;
}

// For each model of NVIDIA's dense benchmarks, its largest BF16 run beside our fastest layout.
inline std::string chosen_table(std::span<const MeasuredRun> runs,
                                const transformer::Constants& constants) {
  std::map<int, const MeasuredRun*> largest;  // by width, which a shortened model shares
  for (const MeasuredRun& run : runs) {
    if (run.source == "dgx-cloud" && run.job.training.precision == Precision::bf16) {
      const MeasuredRun*& kept = largest[run.job.model.hidden];
      kept = kept == nullptr || run.workload.gpus > kept->workload.gpus ? &run : kept;
    }
  }
  std::string table = table_head({"model", "NVIDIA's layout", "our fastest", "its predicted gain"});
  for (const auto& [width, run] : largest) {
    const TransformerModel model(run->job, constants);
    const Scored ours = best_layout(model, run->workload, {}).value();
    const double theirs = model.explain(run->workload, run->layout).score.tokens_per_s;
    table += table_row({run->job.model.name, tuning_label(run->layout), tuning_label(ours.layout),
                        percent(ours.score.tokens_per_s / theirs - 1)});
  }
  return table;
}

// Llama 3 405B as Meta ran it (arXiv 2407.21783, table 4). These runs are not fitted.
inline std::string meta_table(const transformer::Constants& constants) {
  struct Published {
    int dp;
    int cp;
    int seq;
    int tflops;
  };
  constexpr int tokens = 1 << 24;
  const ModelShape& shape = *find_model("llama-3.1-405b");
  const TransformerModel model(
      {.model = shape, .cluster = {.accelerator = *find_accelerator("h100-sxm")}}, constants);
  std::string table =
      table_head({"GPUs", "tokens in a sequence", "Meta's degrees, as we tune them",
                  "Meta's TFLOP/s", "ours, counting attention whole", "ours, counting it as half"});
  for (const Published run :
       {Published{64, 1, 8192, 430}, {128, 1, 8192, 400}, {8, 16, 131072, 380}}) {
    AxisLimits degrees;
    degrees[Axis::dp] = {run.dp};
    degrees[Axis::tp] = {8};
    degrees[Axis::pp] = {16};
    degrees[Axis::cp] = {run.cp};
    const Workload workload{
        .seq = run.seq, .gpus = run.dp * 8 * 16 * run.cp, .batch_tokens = tokens};
    const Scored best = best_layout(model, workload, degrees).value();
    const auto tflops = [&](int seq) {
      const Flops each = transformer::model_flops_per_token(shape, {.seq = seq});
      return digits(each.value * best.score.tokens_per_s / workload.gpus / 1e12, 3);
    };
    table += table_row(
        {grouped(workload.gpus), grouped(run.seq),
         fill("{} · recompute {}", {sharding_label(best.layout),
                                    recompute_names[std::to_underlying(best.layout.recompute)]}),
         grouped(run.tflops), tflops(2 * run.seq), tflops(run.seq)});
  }
  return table;
}

}  // namespace shardshift::fit
