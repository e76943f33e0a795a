#pragma once

#include <array>
#include <cstddef>
#include <string_view>
#include <utility>
#include <vector>

#include "cost/transformer/constants.hpp"
#include "domain/calibration.hpp"
#include "fit/least_squares.hpp"
#include "fit/prediction.hpp"
#include "fit/record.hpp"

namespace shardshift::fit {

// A kind of time that a calibration can move.
struct CalibratedTerm {
  std::string_view name;
  std::string_view label;
  double transformer::Slowdowns::* factor;
  double spread;  // of its log factor about the one that all terms share
};

inline constexpr auto calibrated_terms = std::to_array<CalibratedTerm>({
    {"matmul", "matrix multiplication (GEMMs)", &transformer::Slowdowns::matmul, 0.08},
    {"attention", "attention", &transformer::Slowdowns::attention, 0.15},
    {"memory_bound", "HBM-bound kernels", &transformer::Slowdowns::memory_bound, 0.15},
    {"host", "the host", &transformer::Slowdowns::host, 0.4},
    {"in_node", "links within a node (NVLink)", &transformer::Slowdowns::in_node, 0.2},
    {"inter_node", "the network between nodes (InfiniBand or RoCE)",
     &transformer::Slowdowns::inter_node, 0.6},
});

// How much of a step's time follows each term. The shares sum to one.
using TermShares = std::array<double, calibrated_terms.size()>;

// How much of a step's time follows one kind of time.
double share_of(double transformer::Slowdowns::* factor, const MeasuredRun& run,
                const transformer::Constants& constants = transformer::fitted_constants(),
                const transformer::Slowdowns& slowdowns = {});

// Whether a run on one speaks for the other: the same preset at the same rates. Neither its name
// nor the size of its HBM changes a step's time.
bool same_speeds(const Accelerator& a, const Accelerator& b);

// The model adjusted to a user's runs on one accelerator. A factor that all terms share takes up
// whatever the runs agree on, so a term leaves it only as far as the runs tell that term apart.
class Calibrated {
 public:
  // It refers to the calibration and the constants.
  Calibrated(const Calibration& calibration, const Accelerator& accelerator,
             const transformer::Constants& constants = transformer::fitted_constants());

  [[nodiscard]] const std::vector<const MeasuredRun*>& runs() const { return runs_; }
  [[nodiscard]] const Experience& experience() const { return experience_; }
  [[nodiscard]] const transformer::Slowdowns& slowdowns() const { return slowdowns_; }
  [[nodiscard]] TermShares shares_of(const MeasuredRun& run) const;

  // Of the log times of two steps, as far as the factors are not known.
  [[nodiscard]] double covariance(const TermShares& a, const TermShares& b) const;
  // What would be known after one more run, whatever its time.
  void observe(const TermShares& shares);

  // Of one run's log time about the model, when every factor is known.
  static constexpr double run_spread = 0.03;

 private:
  void fit();

  const transformer::Constants* constants_;
  std::vector<const MeasuredRun*> runs_;
  Experience experience_;
  transformer::Slowdowns slowdowns_;
  Matrix precision_;  // of the shared log factor, and then each term's own
};

// The job's `memory_margin`, widened by any run of its model whose peak was above the prediction.
double calibrated_memory_margin(const Job& job, const Calibration& calibration);

// From then on the calibration and its copies are fitted once for each accelerator, however often a
// `Calibrated` is made. It is for one thread, and a run must not change but for its step time.
void keep_fits(Calibration& calibration);

// Predicts runs on any accelerator, and fits each accelerator once. It refers to the calibration.
class CalibratedPredictor {
 public:
  explicit CalibratedPredictor(const Calibration& calibration) : calibration_(&calibration) {}

  // Valid until the next call.
  const Calibrated& on(const Accelerator& accelerator);
  Prediction predict(const MeasuredRun& run);

 private:
  const Calibration* calibration_;
  std::vector<std::pair<Accelerator, Calibrated>> fitted_;
  Calibrated unadjusted_{Calibration{}, Accelerator{}};  // for every accelerator that has no run
};

}  // namespace shardshift::fit
