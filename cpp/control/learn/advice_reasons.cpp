#include "control/learn/advice_reasons.hpp"

#include <algorithm>
#include <cmath>

namespace shardshift {
namespace {

Alternative alternative_of(LearnedEstimator& estimator, ShardingId id, const Moment& moment) {
  constexpr ShardingId as_it_is = LearnedEstimator::as_it_is;
  const Offer& other = *estimator.offer(id);
  const Offer& held = *estimator.offer(as_it_is);
  return {.layout = other.layout,
          .speedup = other.tokens_per_s / held.tokens_per_s,
          .cost = estimator.stall(moment.interruption, as_it_is, id) -
                  estimator.stall(moment.interruption, as_it_is, as_it_is),
          .step_time = {std::exp(other.forecast.log_time)},
          .running_step_time = {std::exp(held.forecast.log_time)},
          .running_slowdown = std::exp(held.forecast.log_time - held.forecast.sound_log_time),
          .only_retunes = same_sharding(held.layout, other.layout)};
}

}  // namespace

void explain_stay(LearnedEstimator& estimator, std::span<const Candidate> passed_over,
                  const Moment& moment, Advice& advice) {
  advice.reason = AdviceReason::fastest;
  const auto best = std::ranges::max_element(passed_over, {}, &Candidate::estimate);
  if (best != passed_over.end() && best->estimate > 0) {
    advice.alternative = alternative_of(estimator, best->sharding, moment);
    if (faster(best->estimate, estimator.offer(LearnedEstimator::as_it_is)->tokens_per_s)) {
      advice.reason =
          best->prospect.support < 0.5 ? AdviceReason::within_doubt : AdviceReason::costs_too_much;
      return;
    }
  }
  const auto hopeful = std::ranges::max_element(passed_over, {}, [](const Candidate& other) {
    return other.prospect.support >= min_support ? other.prospect.upside : 0;
  });
  if (hopeful != passed_over.end() && hopeful->prospect.support >= min_support) {
    advice.alternative = alternative_of(estimator, hopeful->sharding, moment);
    advice.reason = AdviceReason::within_doubt;
  }
}

void explain_switch(LearnedEstimator& estimator, const Candidate& chosen, const Moment& moment,
                    Advice& advice) {
  const Prospect& prospect = chosen.prospect;
  advice.alternative = alternative_of(estimator, chosen.sharding, moment);
  advice.reason = prospect.support >= 0.5         ? AdviceReason::pays
                  : prospect.gain_ahead.value > 0 ? AdviceReason::prepares
                                                  : AdviceReason::trial;
}

}  // namespace shardshift
