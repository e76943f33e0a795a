#pragma once

#include <limits>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "base/progress.hpp"
#include "search/grid_bounds.hpp"
#include "search/ranking.hpp"

namespace shardshift {

// Scores the layouts that can still reach a floor, which may rise as it goes.
class BoundedSearch : public LayoutVisitor {
 public:
  BoundedSearch(const CostModel& model, const Workload& workload, const AxisLimits& limits,
                bool prunes);

  void run_full(const Progress& progress = {}) { run(area_->full_degrees, progress); }
  // Some of those, which raise the floor early if a like workload found `layout` fastest.
  void run_like(const Layout& layout);
  // The idle degrees on offer, and then any others that hold the fastest layout of all.
  void run_idle();
  // The same, where that layout is known.
  void run_idle_beside(const Scored& fastest);

  bool enter(const Layout& layout, Depth depth) final;
  MicroBatchRange micro_batches_for(const Layout& layout) final;
  void visit(const Layout& layout) final;
  void visit_all(const Layout& layout, const Variants& variants) final;
  [[nodiscard]] bool hears_rejections() const final { return false; }

  // Rates that round to the same nine digits stay above the floor.
  void raise_floor(double tokens_per_s) {
    floor_ = std::max(floor_, tokens_per_s * (1 - rate_resolution));
  }

  [[nodiscard]] Count evaluated() const { return evaluated_; }

 protected:
  // What is searched. A search within another shares it, and so what the scorer has kept.
  struct Area {
    Area(const CostModel& model, const Workload& searched, const AxisLimits& limits)
        : workload(searched),
          space(model, workload, limits),
          full_degrees(space.full_degrees()),
          scorer(model.scorer(workload)),
          bounds(model, workload, space, *scorer) {}

    Workload workload;
    LayoutSpace space;
    std::vector<Degrees> full_degrees;
    std::unique_ptr<Scorer> scorer;
    GridBounds bounds;
  };

  explicit BoundedSearch(std::shared_ptr<Area> area) : area_(std::move(area)), prunes_(true) {}

  void walk(const BoundedGrid& grid);

  [[nodiscard]] const LayoutSpace& space() const { return area_->space; }
  [[nodiscard]] GridBounds& bounds() { return area_->bounds; }
  [[nodiscard]] double floor() const { return floor_; }
  [[nodiscard]] double hinted_floor() const { return floor_ > lowest_floor ? floor_ : 0; }

  // Of the layouts that reached the floor.
  [[nodiscard]] double best_rate() const { return best_rate_; }

 private:
  using Reaching = std::pair<RecomputeChoice, MicroBatchRange>;

  static constexpr double lowest_floor = std::numeric_limits<double>::min();  // above the unfit

  virtual void keep(const Scored& scored) = 0;

  void run(std::span<const Degrees> all, const Progress& progress = {});
  void add_families(const IdleDegrees& idle, const Degrees& head,
                    std::vector<BoundedGrid>& families);
  void score_all(const Layout& layout, const Variants& variants);

  std::shared_ptr<Area> area_;
  std::vector<Score> scores_;
  std::vector<Reaching> reaching_;  // on the grid that is being walked
  bool prunes_;
  double floor_ = lowest_floor;
  double best_rate_ = 0;
  Count evaluated_ = 0;
};

}  // namespace shardshift
