#include "packing/draws.hpp"

#include <algorithm>
#include <cstdint>
#include <functional>

#include "base/input_error.hpp"
#include "base/random.hpp"
#include "base/text.hpp"
#include "cost/transformer/layer/attention.hpp"
#include "cost/transformer/layer/model_shard.hpp"
#include "domain/length_sampler.hpp"
#include "domain/limits.hpp"

namespace shardshift::packing {
namespace {

// A step of few documents varies the most and costs the least, so more of those are drawn.
constexpr double wanted_documents = 20'000;
constexpr int min_draws = 4;
constexpr int max_draws = 256;

// How each kind of layer's attention grows with a document's length.
class AttentionWork {
 public:
  AttentionWork(const transformer::Setup& setup, int seq)
      : shard_(transformer::shard_model(setup, {.seq = seq}, 1)),
        passes_(transformer::attention_passes(setup)) {
    const Seconds token =
        transformer::model_flops_per_token(setup.job.model, {.seq = 1}, setup.classes) /
        setup.matmul_rate;
    for (const transformer::Layer& layer : shard_.kinds) {
      whole_.push_back(keys_at(layer, seq));
      weights_.push_back(layer.count * passes_ * Flops{2 * layer.key_work} / setup.attention_rate /
                         token);
    }
  }

  // Of a token in a whole sequence.
  [[nodiscard]] double share(int kind, int length) const {
    return whole_[kind] > 0 ? keys_at(shard_.kinds[kind], length) / whole_[kind] : 0;
  }
  // That token's attention in all layers of the kind, over the rest of its work.
  [[nodiscard]] double weight(int kind) const { return weights_[kind]; }

 private:
  [[nodiscard]] double keys_at(const transformer::Layer& layer, int length) const {
    double keys = 0;
    for (const SoftmaxHeads& heads : layer.softmax()) {
      keys += heads.heads * heads.width * transformer::mean_keys(heads, {.seq = length}) /
              (heads.ranks_keys ? passes_ : 1);
    }
    return keys;
  }

  transformer::ModelShard shard_;
  double passes_;
  std::vector<double> whole_;
  std::vector<double> weights_;
};

// The last document is cut where the batch ends.
std::vector<int> draw_lengths(const LengthSampler& sampler, const Workload& workload, Random random,
                              double& cut_documents) {
  std::vector<int> lengths;
  for (Count left = workload.batch_tokens; left > 0; left -= lengths.back()) {
    if (lengths.size() == limits::step_documents) {
      throw InputError("documents", fill("a step of {} tokens holds more than the limit of {}",
                                         {grouped(workload.batch_tokens),
                                          counted(limits::step_documents, "document")}));
    }
    const double length = sampler.draw(random);
    cut_documents += length > workload.seq ? 1 : 0;
    lengths.push_back(static_cast<int>(
        std::min(length, static_cast<double>(std::min<Count>(workload.seq, left)))));
  }
  return lengths;
}

// Equal lengths keep their order of arrival.
std::vector<int> longest_first(const std::vector<int>& lengths) {
  std::vector<std::uint64_t> keys;
  keys.reserve(lengths.size());
  for (const int length : lengths) {
    keys.push_back(static_cast<std::uint64_t>(limits::seq - length) << 32 | keys.size());
  }
  std::ranges::sort(keys);
  std::vector<int> order(keys.size());
  std::ranges::transform(keys, order.begin(),
                         [](std::uint64_t key) { return static_cast<int>(key & 0xffffffff); });
  return order;
}

int even_length_of(const Draws& draws, const AttentionWork& attention, int seq) {
  const auto has_more = [&](int length) {
    double excess = 0;
    for (int kind = 0; kind < draws.kinds; ++kind) {
      excess += attention.weight(kind) *
                (attention.share(kind, length) - draws.mean_attention[kind] * (1 + 1e-12));
    }
    return excess > 0;
  };
  int low = 1;
  for (int high = std::min(seq, draws.longest); low < high;) {
    const int middle = low + (high - low + 1) / 2;
    if (has_more(middle)) {
      high = middle - 1;
    } else {
      low = middle;
    }
  }
  return low;
}

}  // namespace

Draws::Draws(const transformer::Setup& setup, const Workload& workload, Count seed)
    : kinds(static_cast<int>(setup.job.model.groups.size())),
      step_tokens(static_cast<double>(workload.batch_tokens)),
      shortest(workload.seq),
      mean_attention(kinds) {
  const LengthSampler sampler(*workload.documents);
  median = sampler.median();
  sigma = sampler.sigma();
  const AttentionWork attention(setup, workload.seq);
  Random seeds(seed, RandomStream::documents);
  while (size() < min_draws || (documents < wanted_documents && size() < max_draws)) {
    const Random random(static_cast<Count>(seeds.uniform() * 0x1p53), RandomStream::documents);
    DrawnStep& step = steps.emplace_back();
    step.lengths = draw_lengths(sampler, workload, random, cut_documents);
    step.longest_first = longest_first(step.lengths);
    for (const int length : step.lengths) {
      double work = length;
      for (int kind = 0; kind < kinds; ++kind) {
        const double tokens = length * attention.share(kind, length);
        step.attention.push_back(tokens);
        mean_attention[kind] += tokens;
        work += attention.weight(kind) * tokens;
      }
      step.work.push_back(work);
    }
    documents += step.size();
    longest = std::max(longest, step.lengths[step.longest_first.front()]);
    shortest = std::min(shortest, step.lengths[step.longest_first.back()]);
  }
  for (double& mean : mean_attention) {
    mean /= step_tokens * size();
  }
  even_length = even_length_of(*this, attention, workload.seq);
}

}  // namespace shardshift::packing
