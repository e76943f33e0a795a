#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string_view>

#include "cost/cost_model.hpp"
#include "cost/transformer/constants.hpp"
#include "domain/scenario.hpp"

namespace shardshift {

// Terms of a step that one cause slows together.
struct TimeKind {
  std::string_view name;  // one of `fault_kind_names`, where a scenario can ask for it
  std::string_view label;
  unsigned terms = 0;  // a bit to a term
  double odds = 1;     // of its being at fault, against the other kinds
};

// Some of a cost model's terms, each made longer by one factor.
struct SlowTerms {
  unsigned terms = 0;
  double factor = 1;

  [[nodiscard]] double of(std::size_t term) const {
    return ((terms >> term) & 1U) != 0 ? factor : 1;
  }
};

// A scenario's cost model, calibration included, as a sum of terms that can each be slower than it
// says. It refers to the scenario.
class TimeTerms {
 public:
  static constexpr std::size_t max_terms = 6;

  explicit TimeTerms(const Scenario& scenario);

  // Of each term's log factor on a sound cluster, about the factor that all terms share.
  [[nodiscard]] std::span<const double> spreads() const { return spreads_; }
  // Of a sharding's log time, when every factor is known.
  [[nodiscard]] double sharding_spread() const { return sharding_spread_; }
  [[nodiscard]] std::span<const TimeKind> kinds() const { return kinds_; }
  // Null where the cost model has no such time.
  [[nodiscard]] const TimeKind* kind_of(FaultKind fault) const;

  // With its safe twin. Nothing fits in it that needs as much as `failed_at`.
  [[nodiscard]] std::unique_ptr<CostModel> model(SlowTerms slow = {},
                                                 std::optional<Bytes> failed_at = {}) const;
  // The same without the twin, for timing alone.
  [[nodiscard]] std::unique_ptr<CostModel> timer(SlowTerms slow) const;

  // Under a model from here. It is timed whether or not it fits.
  [[nodiscard]] Score score(const CostModel& model, const Workload& workload,
                            const Layout& layout) const;
  [[nodiscard]] double step_tokens(const Workload& workload, const Layout& layout) const;

 private:
  [[nodiscard]] std::unique_ptr<CostModel> with_capacities(SlowTerms slow, Bytes whole,
                                                           Bytes safe) const;

  const Scenario* scenario_;
  bool is_fitted_;
  bool has_documents_;
  std::span<const double> spreads_;
  std::span<const TimeKind> kinds_;
  double sharding_spread_;
  Bytes capacity_;
  double memory_margin_ = 0;
  transformer::Slowdowns calibrated_;
};

}  // namespace shardshift
