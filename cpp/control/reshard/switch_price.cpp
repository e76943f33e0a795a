#include "control/reshard/switch_price.hpp"

#include <algorithm>

#include "control/reshard/reshard.hpp"

namespace shardshift {
namespace {

Bytes whole_state(const CostModel& model) {
  const StateSize size = model.state_size();
  return size.weights + size.optimizer;
}

}  // namespace

SwitchPrice::SwitchPrice(const CostModel& model, const SwitchSettings& settings, int gpus)
    : model_(&model),
      settings_(settings),
      state_(model),
      restart_(restart_time(settings, whole_state(model), gpus)),
      checkpoint_(whole_state(model) / settings.storage_bandwidth) {}

Seconds SwitchPrice::min_stall(const Interruption& interruption, bool switches) const {
  Seconds cost;
  switch (settings_.method) {
    case SwitchMethod::fixed:
      cost = switches ? settings_.fixed : Seconds{};
      break;
    case SwitchMethod::restart:
    case SwitchMethod::fitted:
      if (switches || interruption.relaunch || interruption.recovery) {
        cost = restart_.total(!interruption.recovery, switches);
      }
      break;
    case SwitchMethod::reshard:
      cost = switches || interruption.recovery ? settings_.regroup : Seconds{};
      break;
  }
  return interruption.lost_time + cost;
}

// Ranks receive at the same time, so the one that lacks the most sets the pace.
Seconds SwitchPrice::transfer(const Layout& from, const Layout& to, int lost_gpus) const {
  const bool one_node = std::max(from.used_gpus(), to.used_gpus()) <= model_->gpus_per_node();
  const Link link = one_node ? model_->in_node_link() : model_->inter_node_link();
  const Reshard moved = busiest_of_reshard(state_, from, to, lost_gpus);
  return moved.most / link.bandwidth + moved.from_checkpoint / settings_.storage_bandwidth;
}

Seconds SwitchPrice::retuning() const {
  return min_stall({.relaunch = true}, !settings_.restarts());
}

}  // namespace shardshift
