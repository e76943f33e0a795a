#include "control/learn/time_terms.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "cost/teaching/teaching_model.hpp"
#include "cost/transformer/step/whole_step.hpp"
#include "cost/transformer/transformer_model.hpp"
#include "domain/documents.hpp"
#include "fit/calibrated.hpp"
#include "packing/with_documents.hpp"

namespace shardshift {
namespace {

// The transformer model's terms are those of a calibration.
constexpr unsigned calibrated_term(std::string_view name) {
  return 1U << (std::ranges::find(fit::calibrated_terms, name, &fit::CalibratedTerm::name) -
                fit::calibrated_terms.begin());
}
constexpr TimeKind one_term(std::string_view name, std::string_view label, double odds) {
  return {name, label, calibrated_term(name), odds};
}

constexpr auto transformer_spreads = [] {
  std::array<double, fit::calibrated_terms.size()> spreads{};
  std::ranges::transform(fit::calibrated_terms, spreads.begin(), [](const auto& term) {
    // A calibration's widest priors stand in for faults, which have worlds of their own here.
    return std::min(term.spread, 0.2);
  });
  return spreads;
}();
static_assert(transformer_spreads.size() <= TimeTerms::max_terms);

// Clusters differ far more in their links and hosts than in what a GPU computes.
constexpr std::array transformer_kinds{
    one_term("inter_node", "the network between nodes", 3),
    one_term("in_node", "NVLink", 1.5),
    TimeKind{"compute", "compute", calibrated_term("matmul") | calibrated_term("attention"), 0.5},
    one_term("matmul", "matrix multiplication", 0.5),
    one_term("attention", "attention", 0.5),
    one_term("memory_bound", "HBM", 0.5),
    one_term("host", "the host", 1),
    TimeKind{"links", "all communication",
             calibrated_term("in_node") | calibrated_term("inter_node"), 0.5},
};

// In the order of TeachingSlowdowns: compute, bubble, in_node, inter_node, gradient.
constexpr std::array teaching_spreads{0.05, 0.1, 0.1, 0.1, 0.1};
constexpr std::array teaching_kinds{
    TimeKind{"inter_node", "the network between nodes", 0b11000, 2},
    TimeKind{"in_node", "NVLink", 0b00100, 2},
    TimeKind{"compute", "compute", 0b00011},
    TimeKind{"gradient", "the gradient all-reduce", 0b10000},
    TimeKind{"bubble", "the pipeline bubble", 0b00010, 0.5},
    TimeKind{"tensor", "the tensor all-reduce", 0b01100, 0.5},
    TimeKind{"tensor_between_nodes", "the tensor all-reduce between nodes", 0b01000, 0.5},
    TimeKind{"work", "compute outside the bubble", 0b00001, 0.5},
};

}  // namespace

TimeTerms::TimeTerms(const Scenario& scenario)
    : scenario_(&scenario),
      is_fitted_(capabilities_of(scenario.cost_model).fitted),
      has_documents_(has_documents(scenario)),
      spreads_(teaching_spreads),
      kinds_(teaching_kinds),
      sharding_spread_(is_fitted_ ? fit::Calibrated::run_spread : 0.005),
      capacity_(is_fitted_ ? scenario.job.cluster.accelerator.memory : scenario.teaching.capacity) {
  if (is_fitted_) {
    spreads_ = transformer_spreads;
    kinds_ = transformer_kinds;
    memory_margin_ = fit::calibrated_memory_margin(scenario.job, scenario.calibration);
    calibrated_ =
        fit::Calibrated(scenario.calibration, scenario.job.cluster.accelerator).slowdowns();
  }
}

const TimeKind* TimeTerms::kind_of(FaultKind fault) const {
  const auto kind =
      std::ranges::find(kinds_, fault_kind_names[std::to_underlying(fault)], &TimeKind::name);
  return kind == kinds_.end() ? nullptr : &*kind;
}

std::unique_ptr<CostModel> TimeTerms::model(SlowTerms slow, std::optional<Bytes> failed_at) const {
  // How far a layout went over is not known, and one that needs only a little less would fail too.
  constexpr double safe_share_of_failure = 0.95;
  constexpr double fitting_share_of_failure = 0.999;
  Bytes whole = capacity_;
  Bytes safe = (1 - memory_margin_) * capacity_;
  if (failed_at) {
    whole = std::min(whole, *failed_at * fitting_share_of_failure);
    safe = std::min(safe, *failed_at * safe_share_of_failure);
  }
  return with_capacities(slow, whole, safe);
}

std::unique_ptr<CostModel> TimeTerms::timer(SlowTerms slow) const {
  return with_capacities(slow, capacity_, capacity_);
}

std::unique_ptr<CostModel> TimeTerms::with_capacities(SlowTerms slow, Bytes whole,
                                                      Bytes safe) const {
  const auto teaching = [&](Bytes capacity) {
    TeachingConstants constants = scenario_->teaching;
    constants.capacity = capacity;
    return std::make_unique<TeachingModel>(
        constants, scenario_->job.cluster.gpus_per_node,
        TeachingSlowdowns{slow.of(0), slow.of(1), slow.of(2), slow.of(3), slow.of(4)});
  };
  const auto fitted = [&](Bytes capacity) {
    transformer::Slowdowns slowdowns = calibrated_;
    for (std::size_t term = 0; term < fit::calibrated_terms.size(); ++term) {
      slowdowns.*fit::calibrated_terms[term].factor *= slow.of(term);
    }
    Job job = scenario_->job;
    job.cluster.accelerator.memory = capacity;
    return std::make_unique<TransformerModel>(std::move(job), transformer::fitted_constants(),
                                              slowdowns);
  };
  if (has_documents_) {
    return packing::with_documents(*scenario_, fitted(whole),
                                   safe < whole ? fitted(safe) : nullptr);
  }
  const auto make = [&](Bytes capacity) -> std::unique_ptr<CostModel> {
    if (is_fitted_) {
      return fitted(capacity);
    }
    return teaching(capacity);
  };
  std::unique_ptr<CostModel> made = make(whole);
  if (safe < whole) {
    made->keep_margin(make(safe));
  }
  return made;
}

// `explain` serves any model, but its words cost many times what its step does.
Score TimeTerms::score(const CostModel& model, const Workload& workload,
                       const Layout& layout) const {
  if (!is_fitted_) {
    return model.scorer(workload)->score(layout);
  }
  if (has_documents_) {
    return model.explain(workload, layout).score;
  }
  // NOLINTNEXTLINE(*-static-cast-downcast): `with_capacities` made it
  const auto& transformer = static_cast<const TransformerModel&>(model);
  return transformer::whole_step(transformer.setup(), workload, layout).score;
}

double TimeTerms::step_tokens(const Workload& workload, const Layout& layout) const {
  if (has_documents_ && workload.documents != nullptr) {
    return static_cast<double>(workload.batch_tokens);
  }
  const bool fixed_batch = capabilities_of(scenario_->cost_model).fixed_batch;
  return static_cast<double>(fixed_batch ? layout.global_batch : layout.dp) * workload.seq;
}

}  // namespace shardshift
