#include "control/learn/world_search.hpp"

#include <algorithm>

#include "frameworks/checkpoints.hpp"
#include "search/degrees.hpp"
#include "search/recommended.hpp"

namespace shardshift {

WorldSearch::WorldSearch(const Scenario& scenario, const Worlds& worlds)
    : scenario_(&scenario), worlds_(&worlds), axes_(scenario.search) {}

bool WorldSearch::limit(const JobLimits& limits) {
  if (limits == limits_) {
    return false;
  }
  limits_ = limits;
  searched_.clear();
  models_.clear();
  answers_ = 0;
  axes_ = scenario_->search;
  if (limits.saved_zero) {
    std::vector<int>& stages = (*axes_)[Axis::zero];
    stages = checkpoint_format(scenario_->job.training, *limits.saved_zero).stages_among(stages);
    if (stages.empty()) {
      axes_.reset();
    }
  }
  return true;
}

const CostModel& WorldSearch::model_in(WorldId world) {
  std::unique_ptr<CostModel>& model = models_[world];
  if (!model) {
    model = worlds_->terms().model(worlds_->slow_terms(world), limits_.failed_at);
  }
  return *model;
}

WorldSearch::Searched& WorldSearch::searched(const Workload& workload, WorldId world) {
  const auto [entry, is_new] = searched_.try_emplace({workload, world});
  Searched& row = entry->second;
  if (is_new) {
    ++answers_;
    const CostModel& model = model_in(world);
    row.model = &model;
    const auto best =
        axes_ && workload.gpus > 0 ? recommended_layout(model, workload, *axes_) : std::nullopt;
    if (best) {
      row.model = is_safe(model, best->score) ? &model.within_margin() : &model;
      row.best = best->layout;
      row.best_tokens_per_s = best->score.tokens_per_s;
      row.tunings[{sharding_of(best->layout), false}] = best->layout;
    }
  }
  return row;
}

std::optional<Layout> WorldSearch::best(const Workload& workload, WorldId world) {
  return searched(workload, world).best;
}

const std::vector<Layout>& WorldSearch::runners_up(const Workload& workload, WorldId world,
                                                   const std::optional<Layout>& saved) {
  constexpr double near_share = 0.9;
  constexpr std::size_t max_runners_up = 4;
  Searched& row = searched(workload, world);
  const auto [entry, is_new] = row.runners_up.try_emplace(saved);
  std::vector<Layout>& listed = entry->second;
  if (!is_new || !row.best || !axes_) {
    return listed;
  }
  ++answers_;
  const auto resumes = [&](const Layout& layout) {
    return !saved || can_resume(scenario_->job.training, *saved, layout);
  };
  const double floor = resumes(*row.best) ? near_share * row.best_tokens_per_s : 0;
  for (const Scored& scored : best_of_each_sharding(*row.model, workload, *axes_, floor)) {
    const Layout& layout = scored.layout;
    const bool is_listed = std::ranges::any_of(listed, [&](const Layout& other) {
      return Degrees::of(other) == Degrees::of(layout) && other.ep == layout.ep;
    });
    if (listed.size() < max_runners_up && !is_listed && resumes(layout)) {
      listed.push_back(layout);
    }
  }
  return listed;
}

std::optional<Layout> WorldSearch::tuned(const Workload& workload, WorldId world,
                                         const Layout& sharding, bool is_users_own) {
  Searched& row = searched(workload, world);
  const auto [entry, is_new] = row.tunings.try_emplace({sharding, is_users_own});
  if (is_new) {
    ++answers_;
    if (sharding.used_gpus() <= workload.gpus) {
      std::optional<Scored> found = retune(*row.model, workload, scenario_->search, sharding);
      if (!found && is_users_own) {
        found = best_layout(model_in(world), workload,
                            scenario_->search.stating(pin_sharding(sharding)));
      }
      entry->second = found.transform([](const Scored& scored) { return scored.layout; });
    }
  }
  return entry->second;
}

bool WorldSearch::fits_afresh(const Workload& workload) {
  return workload.gpus > 0 &&
         best_layout(model_in(sound_world), workload, scenario_->search).has_value();
}

void WorldSearch::trim() {
  constexpr std::size_t max_answers = 4096;
  if (answers_ > max_answers) {
    searched_.clear();
    answers_ = 0;
  }
}

}  // namespace shardshift
