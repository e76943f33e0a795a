#include "cost/teaching/teaching_model.hpp"

namespace shardshift {
namespace {

// The share of a ring all-reduce's buffer that each rank sends.
double all_reduce_share(int ranks) { return 2.0 * (ranks - 1) / ranks; }

// The formula's terms for one layout at one length.
struct Step {
  TeachingConstants constants;
  int node;
  int seq;
  Layout layout;
  double bubble_slowdown;

  [[nodiscard]] double shards() const { return layout.tp * layout.pp; }
  [[nodiscard]] Bytes state() const { return constants.state / shards(); }
  [[nodiscard]] Bytes activations() const {
    return constants.activation_per_token * seq / shards();
  }

  [[nodiscard]] Seconds compute() const { return constants.work / layout.used_gpus(); }
  [[nodiscard]] Seconds bubble() const {
    return compute() * (layout.pp - 1) / constants.micro_batches * bubble_slowdown;
  }

  [[nodiscard]] Bytes tensor_buffer() const { return seq * constants.tensor_bytes_per_token; }
  [[nodiscard]] BytesPerSecond tensor_bandwidth() const {
    return layout.tp <= node ? constants.in_node_bandwidth : constants.inter_node_bandwidth;
  }
  [[nodiscard]] Seconds tensor_all_reduce() const {
    return all_reduce_share(layout.tp) * tensor_buffer() / tensor_bandwidth();
  }
  [[nodiscard]] Seconds gradient_all_reduce() const {
    return constants.gradient_time * (layout.dp - 1) / layout.dp;
  }

  [[nodiscard]] Score score() const {
    const Bytes memory = (constants.state + constants.activation_per_token * seq) / shards();
    const Seconds time = compute() + bubble() + tensor_all_reduce() + gradient_all_reduce();
    const bool fits = memory <= constants.capacity;
    return {.fits = fits,
            .tokens_per_s = fits ? static_cast<double>(layout.dp) * seq / time.value : 0,
            .step_time = time,
            .peak_memory = memory,
            .required_memory = memory};
  }
};

class TeachingScorer final : public Scorer {
 public:
  explicit TeachingScorer(const Step& step) : step_(step) {}

  Score score(const Layout& layout) override {
    step_.layout = layout;
    return step_.score();
  }
  double tokens_per_s_bound(const Layout& layout, Depth /*depth*/) override {
    return score(layout).tokens_per_s;
  }

 private:
  Step step_;
};

TermInput count_input(std::string_view symbol, int value) {
  return {symbol, static_cast<double>(value), ""};
}

std::vector<Term<Seconds>> time_terms(const Step& step) {
  const TeachingConstants& constants = step.constants;
  const TermInput work{"work", constants.work.value, "s"};
  const TermInput gpus = count_input("N", step.layout.used_gpus());
  return {
      {"compute", "compute", step.compute(), "work / N", {work, gpus}},
      {"pipeline_bubble",
       "the pipeline bubble",
       step.bubble(),
       "work / N · (pp − 1) / micro_batches",
       {work, gpus, count_input("pp", step.layout.pp),
        count_input("micro_batches", constants.micro_batches)},
       TrafficAxis::pp},
      {"tensor_all_reduce",
       "the tensor all-reduce",
       step.tensor_all_reduce(),
       "2 (tp − 1) / tp · S · tensor_bytes_per_token / bandwidth",
       {count_input("tp", step.layout.tp),
        count_input("S", step.seq),
        {"tensor_bytes_per_token", constants.tensor_bytes_per_token.value, "B"},
        {"bandwidth", step.tensor_bandwidth().value, "B/s"}},
       TrafficAxis::tp},
      {"gradient_all_reduce",
       "the gradient all-reduce",
       step.gradient_all_reduce(),
       "gradient_seconds · (dp − 1) / dp",
       {{"gradient_seconds", constants.gradient_time.value, "s"},
        count_input("dp", step.layout.dp)},
       TrafficAxis::dp},
  };
}

std::vector<Term<Bytes>> memory_terms(const Step& step) {
  const TermInput tp = count_input("tp", step.layout.tp);
  const TermInput pp = count_input("pp", step.layout.pp);
  return {
      {"state",
       "model state",
       step.state(),
       "state / (tp · pp)",
       {{"state", step.constants.state.value, "B"}, tp, pp}},
      {"activations",
       "activations",
       step.activations(),
       "activation_per_token · S / (tp · pp)",
       {{"activation_per_token", step.constants.activation_per_token.value, "B"},
        count_input("S", step.seq),
        tp,
        pp}},
  };
}

// The gradient term gives only a time, so its bytes are those that the link carries in that time.
std::vector<Collective> collectives(const Step& step) {
  const Layout& layout = step.layout;
  std::vector<Collective> all;
  if (layout.tp > 1) {
    all.push_back({.label = "tensor all-reduce",
                   .axis = TrafficAxis::tp,
                   .ranks = layout.tp,
                   .calls = 1,
                   .payload = step.tensor_buffer(),
                   .sent = all_reduce_share(layout.tp) * step.tensor_buffer(),
                   .time = step.tensor_all_reduce(),
                   .crosses_nodes = layout.tp > step.node});
  }
  if (layout.dp > 1) {
    const bool crosses_nodes = layout.tp * layout.dp > step.node;
    const Bytes sent =
        (crosses_nodes ? step.constants.inter_node_bandwidth : step.constants.in_node_bandwidth) *
        step.gradient_all_reduce();
    all.push_back({.label = "gradient all-reduce",
                   .axis = TrafficAxis::dp,
                   .ranks = layout.dp,
                   .stride = layout.tp,
                   .calls = 1,
                   .payload = sent / all_reduce_share(layout.dp),
                   .sent = sent,
                   .time = step.gradient_all_reduce(),
                   .crosses_nodes = crosses_nodes});
  }
  return all;
}

}  // namespace

TeachingModel::TeachingModel(const TeachingConstants& constants, int gpus_per_node,
                             const TeachingSlowdowns& slowdowns)
    : constants_(constants),
      gpus_per_node_(gpus_per_node),
      bubble_slowdown_(slowdowns.bubble / slowdowns.compute) {
  constants_.work = constants.work * slowdowns.compute;
  constants_.in_node_bandwidth = constants.in_node_bandwidth / slowdowns.in_node;
  constants_.inter_node_bandwidth = constants.inter_node_bandwidth / slowdowns.inter_node;
  constants_.gradient_time = constants.gradient_time * slowdowns.gradient;
}

std::unique_ptr<Scorer> TeachingModel::scorer(const Workload& workload) const {
  return std::make_unique<TeachingScorer>(
      Step{constants_, gpus_per_node_, workload.seq, {}, bubble_slowdown_});
}

Breakdown TeachingModel::explain(const Workload& workload, const Layout& layout) const {
  const Step step{constants_, gpus_per_node_, workload.seq, layout, bubble_slowdown_};
  return {.score = step.score(),
          .mfu = std::nullopt,
          .time = time_terms(step),
          .memory = memory_terms(step),
          .overhead = {},
          .collectives = collectives(step),
          .micro_batches = constants_.micro_batches};
}

// Every replica holds all of its shard's state, so none of it is sharded like an optimizer's.
StateSize TeachingModel::state_size() const {
  return {.weights = constants_.state, .optimizer = {}};
}

}  // namespace shardshift
