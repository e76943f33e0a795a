#pragma once

#include <map>
#include <memory>
#include <optional>
#include <tuple>
#include <vector>

#include "control/controller/controller.hpp"
#include "control/learn/belief.hpp"
#include "control/learn/step_filter.hpp"
#include "control/learn/world_search.hpp"

namespace shardshift {

// Where a job stands.
struct Situation {
  Workload workload;
  std::optional<Layout> held;  // its layout, even if that cannot go on
  bool runs = false;           // `held` is tuned for the workload, and can run it
  bool is_users_own = false;
  bool has_checkpoints = false;
  std::size_t next_phase = 0;  // the first that lies ahead; 0 where they are not known

  auto operator<=>(const Situation&) const = default;
};

// A sharding at its best tuning for a workload.
struct Offer {
  Layout layout;
  Forecast forecast;
  double tokens_per_s = 0;
};

// Estimates from a belief, for the layouts that lead in any world that it suspects. All that it
// keeps is a cache. It refers to the scenario.
class LearnedEstimator final : public Estimator {
 public:
  // Stands for the job's layout as it is. Its sharding has an id too, for any better tuning.
  static constexpr ShardingId as_it_is = 0;

  explicit LearnedEstimator(const Scenario& scenario);

  void believe(const StepRecord& record);
  void limit(const JobLimits& limits);
  // Sets the situation that the calls below answer for.
  void face(const Situation& situation);
  // Keeps the caches within their limits.
  void trim();
  // Whether it has numbered so many shardings that it should forget them, which voids every id.
  [[nodiscard]] bool is_crowded() const;
  void forget_shardings();

  ShardingId id_of(const Layout& layout);
  [[nodiscard]] const Layout& sharding(ShardingId id) const { return shardings_[id]; }

  [[nodiscard]] std::span<const ShardingId> leaders() const { return view_->leaders; }
  // Null where it cannot run.
  const Offer* offer(ShardingId id);
  // The sharding of `layout`, at its best tuning for another workload.
  std::optional<Layout> retuned(const Workload& workload, const Layout& layout, bool is_users_own);
  [[nodiscard]] ExpectedTime expected(const Trial& trial) const;

  void estimate(std::span<Candidate> candidates) override;
  Seconds stall(const Interruption& interruption, ShardingId from, ShardingId to) override;
  Seconds min_switch_stall(const Interruption& interruption) override;

  [[nodiscard]] const TimeTerms& terms() const { return terms_; }
  [[nodiscard]] const CostModel& model() const { return *model_; }
  [[nodiscard]] const Belief& belief() const { return belief_; }
  [[nodiscard]] const SwitchPrice& price() const { return price_; }
  WorldSearch& search() { return search_; }

 private:
  struct Entry {
    std::optional<Offer> offer;
    Prospect prospect;
    std::optional<Seconds> transfer;  // with no GPU lost
  };
  struct View {
    std::vector<ShardingId> leaders;
    std::map<ShardingId, Entry> entries;
    // For each phase ahead: the least time that is lost from there on, in any sharding.
    std::vector<Seconds> min_loss_ahead;
    Seconds held_loss_ahead;
  };

  [[nodiscard]] Offer offer_of(const Trial& trial) const;
  std::optional<Offer> best_tuning(const Workload& workload, const Layout& sharding,
                                   bool is_users_own);
  [[nodiscard]] std::optional<Layout> saved_by() const;
  void forget_views();
  void list_leaders();
  Entry& entry(ShardingId id);
  void look_ahead();
  Seconds loss_ahead(const Layout& sharding, std::size_t ahead, bool may_switch_first);
  Seconds loss_in(std::size_t phase, const Layout& sharding);

  const Scenario* scenario_;
  TimeTerms terms_;
  std::unique_ptr<CostModel> model_;
  SwitchPrice price_;
  Worlds worlds_;
  WorldSearch search_;
  Belief belief_;
  std::vector<Layout> measured_;  // the latest few shardings
  std::vector<Layout> shardings_{Layout{}};
  std::map<Situation, View> views_;
  std::map<std::tuple<Workload, Layout, bool>, std::optional<Layout>> retunings_;
  const Situation* situation_ = nullptr;
  View* view_ = nullptr;
};

}  // namespace shardshift
