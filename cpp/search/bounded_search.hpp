#pragma once

#include <limits>
#include <memory>
#include <span>
#include <vector>

#include "base/progress.hpp"
#include "search/layout_space.hpp"
#include "search/ranking.hpp"

namespace shardshift {

// Scores the layouts that can still reach a floor, which may rise as it goes.
class BoundedSearch : public LayoutVisitor {
 public:
  BoundedSearch(const CostModel& model, const Workload& workload, const AxisLimits& limits,
                bool prunes)
      : model_(&model),
        workload_(workload),
        limits_(&limits),
        space_(model, workload, limits),
        scorer_(model.scorer(workload)),
        prunes_(prunes && space_.is_bounded()) {}

  void run_full(const Progress& progress = {}) { run(space_.full_degrees(), no_limit, progress); }
  // The idle degrees on offer, and then any others that hold the fastest layout of all.
  void run_idle();

  bool enter(const Layout& layout, Depth depth) final;
  void visit(const Layout& layout) final;
  void visit_all(const Layout& layout, const Variants& variants) final;
  [[nodiscard]] bool hears_rejections() const final { return false; }

  // Rates that round to the same nine digits stay above the floor.
  void raise_floor(double tokens_per_s) {
    floor_ = std::max(floor_, tokens_per_s * (1 - rate_resolution));
  }

  [[nodiscard]] Count evaluated() const { return evaluated_; }

 protected:
  // The degrees of these families that are not on offer, within a budget.
  void run_unoffered(const std::vector<Degrees>& heads);

  [[nodiscard]] const LayoutSpace& space() const { return space_; }

  // Of the layouts that reached the floor.
  [[nodiscard]] double best_rate() const { return best_rate_; }

 private:
  static constexpr double lowest_floor = std::numeric_limits<double>::min();  // above the unfit
  static constexpr std::size_t no_limit = std::numeric_limits<std::size_t>::max();

  virtual void keep(const Scored& scored) = 0;

  void run(std::span<const Degrees> all, std::size_t max_walks = no_limit,
           const Progress& progress = {});
  void add_unoffered(const IdleDegrees& idle, Degrees degrees, std::vector<Degrees>& found);
  [[nodiscard]] double hinted_floor() const { return floor_ > lowest_floor ? floor_ : 0; }
  double bound_of(const Layout& layout, Depth depth);
  // Whether a layout of these degrees, or of a smaller dp, may reach the floor.
  bool family_reaches_floor(const Degrees& degrees);
  void score_all(const Layout& layout, const Variants& variants);

  const CostModel* model_;
  Workload workload_;
  const AxisLimits* limits_;
  LayoutSpace space_;
  std::unique_ptr<Scorer> scorer_;
  std::vector<Score> scores_;
  bool prunes_;
  double floor_ = lowest_floor;
  double best_rate_ = 0;
  Count evaluated_ = 0;
};

}  // namespace shardshift
