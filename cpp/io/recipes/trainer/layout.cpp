#include "io/recipes/trainer/layout.hpp"

#include <algorithm>
#include <vector>

#include "base/ascii.hpp"
#include "base/text.hpp"
#include "domain/limits.hpp"
#include "io/recipes/trainer/sizes.hpp"

namespace shardshift {
namespace {

using trainer::batch_of;
using trainer::product;
using trainer::quotient;
using trainer::replica_gpus;
using trainer::Size;
using trainer::size_of;

// A word to a chunk, such as "tok_embeddings,layers.0,layers.1".
void read_chunk_modules(const Settings::Setting& modules, int pp, RecipeJob& job) {
  std::vector<int> stages(pp);
  int chunks = 0;
  for (const std::string& chunk : modules.words) {
    stages[chunks++ % pp] += static_cast<int>(std::ranges::count_if(
        split(chunk, ','), [](std::string_view name) { return name.contains("layers."); }));
  }
  job.layout.set("vpp", std::max(1, chunks / pp)).set("stage_layers", stages);
}

// torchtitan counts the embedding and the output layer as some layers, and deals the sum evenly.
void read_trainer_stages(Settings& fields, int pp, RecipeJob& job) {
  const int layers = job.model.layers();
  const auto weight = [&fields](std::string_view field) {
    return fields[field] ? fields[field].integer(0, limits::layers) : 0;
  };
  const int first = weight("first_stage_less");
  const int last = weight("last_stage_less");
  const int weighted = layers + first + last;
  const Size per_stage = size_of(fields, "layers_per_stage", {}, limits::layers);
  const int vpp = !fields.has("interleaved") ? 1
                  : per_stage ? std::max(1, (weighted + *per_stage - 1) / *per_stage / pp)
                              : 2;
  std::vector<int> stages(pp);
  for (int chunk = 0; chunk < pp * vpp; ++chunk) {
    stages[chunk % pp] += weighted / (pp * vpp) + (chunk < weighted % (pp * vpp) ? 1 : 0);
  }
  stages.front() -= first;
  stages.back() -= last;
  job.layout.set("vpp", vpp);
  if (std::ranges::min(stages) >= 0) {
    job.layout.set("stage_layers", stages);
  }
}

Size read_trainer_batch(Settings& fields, Size dp, Size pp, RecipeJob& job) {
  const Size seq = job.seq > 0 ? Size(job.seq) : Size();
  const Size local = batch_of(fields, "local_batch");
  Size micro = batch_of(fields, "micro_batch");
  Size rank_batch = product(micro, batch_of(fields, "accumulation"));
  if (fields.has("micro_batch_tokens")) {
    micro = quotient(batch_of(fields, "micro_batch_tokens"), seq);
    rank_batch = product(micro, pp > 1 ? size_of(fields, "accumulation") : 1);
  } else if (local) {
    micro = pp > 1 ? size_of(fields, "pp_micro_batch") : local;
    rank_batch = local;
  } else if (const Size min = batch_of(fields, "min_global_batch"), round = product(micro, dp);
             min && round && rank_batch) {
    rank_batch = std::max(rank_batch, product(micro, (*min + *round - 1) / *round));
  }
  const Size global = fields.has("global_batch")   ? batch_of(fields, "global_batch")
                      : fields.has("batch_tokens") ? quotient(batch_of(fields, "batch_tokens"), seq)
                      : fields.has("rank_batch")   ? product(batch_of(fields, "rank_batch"), dp)
                                                   : product(rank_batch, dp);
  job.global_batch = global.value_or(0);
  return micro;
}

Size read_shard_group(Settings& fields, Size dp, int gpus_per_node) {
  const Size ranks = product(dp, size_of(fields, "cp"));
  if (fields.has("shard_group")) {
    return size_of(fields, "shard_group");
  }
  if (fields.has("hybrid") && ranks) {
    return std::min(*ranks, gpus_per_node);
  }
  return fields.has("shards") && !fields.has("replicas") && dp
             ? product(size_of(fields, "shards"), size_of(fields, "cp"))
             : quotient(ranks, size_of(fields, "replicas"));
}

}  // namespace

void read_trainer_layout(Settings& fields, int gpus, int gpus_per_node, RecipeJob& job) {
  const auto put = [&job](std::string_view axis, Size size) {
    if (size) {
      job.layout.set(axis, *size);
    }
  };
  const Size tp = size_of(fields, "tp");
  const Size pp = size_of(fields, "pp", 1, limits::layers);
  const Size cp = size_of(fields, "cp");
  const Size ep = size_of(fields, "ep");
  const Size dp = quotient(gpus, replica_gpus(fields));
  const Size group = read_shard_group(fields, dp, gpus_per_node);
  Size zero = fields["zero"] ? Size(fields["zero"].integer(0, 3)) : Size();
  // FSDP over one rank shards nothing.
  if (group == 1 && !fields.is("framework", "deepspeed") && !fields.has("offload_weights")) {
    zero = 0;
  }
  put("dp", dp);
  put("tp", tp);
  put("pp", pp);
  put("cp", cp);
  put("ep", ep);
  // Without expert parallelism, tp splits the experts as it does any MLP.
  put("etp", size_of(fields, "etp", job.model.has_experts() && ep == 1 ? tp : 1));
  if (pp == 1) {
    job.layout.set("vpp", 1).set("stage_layers", std::vector{job.model.layers()});
  } else if (pp && fields["chunk_modules"]) {
    read_chunk_modules(*fields.find("chunk_modules"), *pp, job);
  } else if (pp) {
    read_trainer_stages(fields, *pp, job);
  }
  put("zero", zero);
  put("shard_group", zero == 0 ? 1 : zero ? group : Size());
  put("micro_batch", read_trainer_batch(fields, dp, pp, job));
  if (const Field recompute = fields["recompute"]) {
    job.layout.set("recompute", recompute.text());
  }
  job.layout.set("sequence_parallel", fields.has("sequence_parallel") && tp > 1)
      .set("cp_comm", fields.is("cp_comm", "a2a") && cp != 1 ? "a2a" : "ring")
      .set("idle_gpus", 0)
      .set("ep_overlap", false)
      .set("recompute_modules", Json::array());
  if (ep == 1 || !fields.is("dispatcher", "unknown")) {
    job.layout.set("dispatcher",
                   fields["dispatcher"] && ep > 1 ? fields["dispatcher"].text() : "alltoall");
  } else {
    job.warnings.emplace_back(
        "No flag says how tokens reach their experts, so the best dispatcher is assumed.");
  }
  if (fields.is("recompute", "selective") && fields["recomputed_layers"]) {
    job.warnings.push_back(
        fill("{} recomputes whole layers at an interval, which is taken as selective recompute.",
             {fields["recomputed_layers"].path()}));
  }
}

int min_gpus_of_fields(Settings& fields) {
  const Size ranks = product(size_of(fields, "shards"), size_of(fields, "replicas"));
  const Size for_experts = product(size_of(fields, "ep"), size_of(fields, "pp"));
  return std::max(product(replica_gpus(fields), ranks).value_or(1), for_experts.value_or(1));
}

int gpus_of_fields(Settings& fields) {
  if (fields["gpus"]) {
    return fields["gpus"].integer(1, limits::gpus);
  }
  if (fields["shards"]) {
    return min_gpus_of_fields(fields);
  }
  const Size rank_batch =
      product(batch_of(fields, "micro_batch"), batch_of(fields, "accumulation"));
  return product(quotient(batch_of(fields, "global_batch"), rank_batch), replica_gpus(fields))
      .value_or(0);
}

}  // namespace shardshift
