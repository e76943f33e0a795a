#include "control/learn/learned_estimator.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <ranges>
#include <utility>

#include "frameworks/checkpoints.hpp"

namespace shardshift {
namespace {

constexpr std::size_t max_phases_ahead = 8;
constexpr Seconds cannot_go_on{std::numeric_limits<double>::infinity()};

}  // namespace

LearnedEstimator::LearnedEstimator(const Scenario& scenario)
    : scenario_(&scenario),
      terms_(scenario),
      model_(terms_.model()),
      price_(*model_, scenario.control.switching, scenario.job.cluster.gpus),
      worlds_(terms_),
      search_(scenario, worlds_),
      belief_(worlds_, {}, 0) {}

void LearnedEstimator::forget_views() {
  views_.clear();
  retunings_.clear();
  situation_ = nullptr;
}

void LearnedEstimator::believe(const StepRecord& record) {
  constexpr std::size_t max_measured = 4;
  belief_ = Belief(worlds_, record.believed, record.believed_noise);
  measured_.clear();
  for (const Reading& reading : std::views::reverse(record.believed)) {
    const Layout sharding = sharding_of(reading.trial.layout);
    if (measured_.size() < max_measured && !std::ranges::contains(measured_, sharding)) {
      measured_.push_back(sharding);
    }
  }
  forget_views();
}

void LearnedEstimator::limit(const JobLimits& limits) {
  if (search_.limit(limits)) {
    forget_views();
  }
}

void LearnedEstimator::trim() {
  constexpr std::size_t max_views = 256;
  worlds_.trim();
  search_.trim();
  if (views_.size() + retunings_.size() > max_views) {
    forget_views();
  }
}

bool LearnedEstimator::is_crowded() const {
  constexpr std::size_t max_shardings = 256;
  return shardings_.size() > max_shardings;
}

void LearnedEstimator::forget_shardings() {
  shardings_.resize(1);
  forget_views();
}

ShardingId LearnedEstimator::id_of(const Layout& layout) {
  const Layout wanted = sharding_of(layout);
  const auto id = std::find(shardings_.begin() + 1, shardings_.end(), wanted) - shardings_.begin();
  if (id == std::ssize(shardings_)) {
    shardings_.push_back(wanted);
  }
  return static_cast<ShardingId>(id);
}

void LearnedEstimator::face(const Situation& situation) {
  if (situation_ != nullptr && *situation_ == situation) {
    return;
  }
  const auto [known, is_new] = views_.try_emplace(situation);
  situation_ = &known->first;
  view_ = &known->second;
  if (is_new) {
    list_leaders();
    look_ahead();
  }
}

std::optional<Layout> LearnedEstimator::saved_by() const {
  const bool loads_checkpoint =
      situation_->has_checkpoints && price_.settings().method != SwitchMethod::reshard;
  return loads_checkpoint ? situation_->held.transform(sharding_of) : std::nullopt;
}

// Each suspected world is searched in full, so a layout can lead there even if the sound model
// ranks it low.
void LearnedEstimator::list_leaders() {
  const Workload& workload = situation_->workload;
  const std::optional<Layout> saved = saved_by();
  const auto add = [&](const Layout& layout) {
    if (const ShardingId id = id_of(layout); !std::ranges::contains(view_->leaders, id)) {
      view_->leaders.push_back(id);
    }
  };
  bool looks_further = !belief_.is_as_predicted();
  for (const WorldId world : belief_.suspects()) {
    if (const auto best = search_.best(workload, world)) {
      add(*best);
      looks_further =
          looks_further || (saved && !can_resume(scenario_->job.training, *saved, *best));
    }
  }
  if (situation_->held) {
    add(*situation_->held);
  }
  if (looks_further) {
    std::ranges::for_each(search_.runners_up(workload, belief_.suspects().front(), saved), add);
  }
  std::ranges::for_each(measured_, add);
  const std::vector<Phase>& phases = scenario_->phases;
  const std::size_t next = situation_->next_phase;
  for (std::size_t phase = next;
       next > 0 && phase < phases.size() && phase < next + max_phases_ahead; ++phase) {
    if (const auto best = search_.best(phases[phase].workload, belief_.suspects().front())) {
      add(*best);
    }
  }
  view_->leaders.resize(std::min(view_->leaders.size(), Controller::max_candidates - 1));
}

Offer LearnedEstimator::offer_of(const Trial& trial) const {
  Offer made{.layout = trial.layout, .forecast = belief_.forecast(trial)};
  made.tokens_per_s =
      terms_.step_tokens(trial.workload, trial.layout) * std::exp(-made.forecast.log_time);
  return made;
}

std::optional<Offer> LearnedEstimator::best_tuning(const Workload& workload, const Layout& sharding,
                                                   bool is_users_own) {
  // A reading's noise must not decide between tunings that the likeliest world has ranked.
  constexpr double clearly_faster = 1.02;
  std::optional<Offer> best;
  for (const WorldId world : belief_.suspects()) {
    const std::optional<Layout> tuned = search_.tuned(workload, world, sharding, is_users_own);
    if (!tuned) {
      break;  // every world has the same memory
    }
    if (!best || best->layout != *tuned) {
      Offer other = offer_of({*tuned, workload});
      if (!best || other.tokens_per_s > clearly_faster * best->tokens_per_s) {
        best = std::move(other);
      }
    }
  }
  return best;
}

std::optional<Layout> LearnedEstimator::retuned(const Workload& workload, const Layout& layout,
                                                bool is_users_own) {
  const Layout held = sharding_of(layout);
  const auto [known, is_new] = retunings_.try_emplace({workload, held, is_users_own});
  if (is_new) {
    known->second = best_tuning(workload, held, is_users_own).transform([](const Offer& best) {
      return best.layout;
    });
  }
  return known->second;
}

LearnedEstimator::Entry& LearnedEstimator::entry(ShardingId id) {
  const auto [known, is_new] = view_->entries.try_emplace(id);
  Entry& made = known->second;
  if (!is_new) {
    return made;
  }
  const auto& [workload, held, runs, is_users_own, has_checkpoints, next_phase] = *situation_;
  if (id == as_it_is) {
    if (held && runs) {
      made.offer = offer_of({*held, workload});
    }
    return made;
  }
  const Layout& candidate = shardings_[id];
  const bool is_held = held && sharding_of(*held) == candidate;
  const std::optional<Layout> saved = saved_by();
  if (is_held || !saved || can_resume(scenario_->job.training, *saved, candidate)) {
    made.offer = best_tuning(workload, candidate, is_held && is_users_own);
  }
  if (!made.offer || (runs && made.offer->layout == held)) {
    made.offer.reset();
    return made;
  }
  if (const Offer* current = offer(as_it_is)) {
    const double log_tokens = std::log(terms_.step_tokens(workload, made.offer->layout) /
                                       terms_.step_tokens(workload, current->layout));
    made.prospect =
        belief_.prospect(current->forecast, made.offer->forecast, log_tokens, is_users_own);
  }
  if (!view_->min_loss_ahead.empty()) {
    made.prospect.gain_ahead = view_->held_loss_ahead - loss_ahead(candidate, 0, true);
  }
  return made;
}

const Offer* LearnedEstimator::offer(ShardingId id) {
  const std::optional<Offer>& found = entry(id).offer;
  return found ? &*found : nullptr;
}

ExpectedTime LearnedEstimator::expected(const Trial& trial) const {
  const Forecast forecast = belief_.forecast(trial);
  return {forecast.log_time, belief_.doubt(forecast)};
}

void LearnedEstimator::estimate(std::span<Candidate> candidates) {
  for (Candidate& candidate : candidates) {
    const Entry& found = entry(candidate.sharding);
    candidate.estimate = found.offer ? found.offer->tokens_per_s : 0;
    candidate.prospect = found.prospect;
  }
}

Seconds LearnedEstimator::stall(const Interruption& interruption, ShardingId /*from*/,
                                ShardingId to) {
  if (!situation_->held) {
    return {};
  }
  const Layout& held = *situation_->held;
  const Layout& next = to == as_it_is ? held : shardings_[to];
  const bool switches = to != as_it_is && sharding_of(held) != next;
  Seconds stalled = price_.min_stall(interruption, switches);
  if (to != as_it_is && !switches) {
    stalled = std::max(stalled, price_.retuning());
  }
  if (!price_.moves_shards(interruption, switches)) {
    return stalled;
  }
  if (interruption.lost_gpus > 0) {
    return stalled +
           price_.transfer(held, next, std::min(interruption.lost_gpus, held.used_gpus()));
  }
  std::optional<Seconds>& transfer = entry(to).transfer;
  if (!transfer) {
    transfer = price_.transfer(held, next, 0);
  }
  return stalled + *transfer;
}

Seconds LearnedEstimator::min_switch_stall(const Interruption& interruption) {
  return std::min(price_.min_stall(interruption, true),
                  std::max(price_.min_stall(interruption, false), price_.retuning()));
}

// Against the phase's best layout. A timed phase loses tokens, which count at that layout's rate.
Seconds LearnedEstimator::loss_in(std::size_t phase, const Layout& sharding) {
  const Workload& workload = scenario_->phases[phase].workload;
  const std::optional<Layout> best = search_.best(workload, belief_.suspects().front());
  if (!best) {
    return {};
  }
  const std::optional<Offer> own = best_tuning(workload, sharding, false);
  if (!own) {
    return cannot_go_on;
  }
  const double best_rate = offer_of({*best, workload}).tokens_per_s;
  const double amount = scenario_->phases[phase].amount;
  return {scenario_->phase_unit == PhaseUnit::seconds
              ? amount * (1 - own->tokens_per_s / best_rate)
              : amount / own->tokens_per_s - amount / best_rate};
}

// The least time lost from `ahead` phases after the next one, starting in this sharding and leaving
// it at the best moment.
Seconds LearnedEstimator::loss_ahead(const Layout& sharding, std::size_t ahead,
                                     bool may_switch_first) {
  const Interruption new_phase{.relaunch = true};
  const Seconds leaving = price_.min_stall(new_phase, true) - price_.min_stall(new_phase, false);
  const std::vector<Seconds>& min_loss = view_->min_loss_ahead;
  Seconds lowest = cannot_go_on;
  Seconds holding;
  for (std::size_t step = ahead; step < min_loss.size() && holding < cannot_go_on; ++step) {
    if (step > ahead || may_switch_first) {
      lowest = std::min(lowest, holding + leaving + min_loss[step]);
    }
    holding += loss_in(situation_->next_phase + step, sharding);
  }
  return std::min(lowest, holding);
}

void LearnedEstimator::look_ahead() {
  const std::size_t next = situation_->next_phase;
  const std::size_t count =
      next == 0 ? 0 : std::min(scenario_->phases.size() - next, max_phases_ahead);
  std::vector<Seconds>& min_loss = view_->min_loss_ahead;
  min_loss.resize(count);
  for (std::size_t ahead = count; ahead-- > 0;) {
    Seconds lowest = cannot_go_on;
    for (const ShardingId leader : view_->leaders) {
      lowest = std::min(lowest, loss_ahead(shardings_[leader], ahead, false));
    }
    // The leaders may have had no room for this phase's best.
    min_loss[ahead] = lowest < cannot_go_on ? lowest : Seconds{};
  }
  if (count > 0) {
    const bool runs = situation_->held && situation_->runs;
    view_->held_loss_ahead =
        runs ? loss_ahead(sharding_of(*situation_->held), 0, true) : min_loss.front();
  }
}

}  // namespace shardshift
