#include "control/learn/belief.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <utility>

namespace shardshift {
namespace {

// The priors are judgements, and are not fitted. A fault is as likely to be on any rung.
constexpr double sound_prior = 0.6;
constexpr double all_slow_prior = 0.08;   // every term is off by one large factor
constexpr double unrelated_prior = 0.01;  // each sharding is off by its own
constexpr double rung_prior = 0.003;
constexpr double fast_rung_prior = rung_prior / 4;
constexpr double second_fault_share = 0.05;  // of each world's prior

constexpr double cluster_spread = 0.1;  // most sound clusters are within 10% of the model
constexpr double wide_spread = 0.7;

// A trial's own error, as a share of its sharding's.
constexpr double trial_share = 0.5;

double dot(std::span<const double> a, std::span<const double> b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

// The covariance of two trials' own errors.
double own_covariance(double sharding_spread, bool same_sharding, bool same_trial) {
  return sharding_spread * sharding_spread *
         ((same_sharding ? 1 : 0) + (same_trial ? trial_share * trial_share : 0));
}

// Solves L x = b in place, for a lower triangle L that is stored as a square.
void solve_lower(std::span<const double> lower, std::span<double> b) {
  for (std::size_t row = 0; row < b.size(); ++row) {
    const std::span<const double> line = lower.subspan(row * b.size(), row + 1);
    b[row] = (b[row] - dot(line.first(row), b)) / line[row];
  }
}

void solve_transposed(std::span<const double> lower, std::span<double> b) {
  for (std::size_t row = b.size(); row-- > 0;) {
    b[row] /= lower[row * b.size() + row];
    for (std::size_t column = 0; column < row; ++column) {
      b[column] -= lower[row * b.size() + column] * b[row];
    }
  }
}

}  // namespace

Belief::Belief(Worlds& worlds, std::span<const Reading> readings, double noise)
    : worlds_(&worlds), noise_(noise) {
  std::vector<Worlds::Profile*> profiles;
  std::vector<double> misses;
  for (const Reading& reading : readings) {
    const Layout sharding = sharding_of(reading.trial.layout);
    const auto first = std::ranges::find(points_, sharding, &Point::sharding) - points_.begin();
    points_.push_back({reading, sharding, static_cast<int>(first)});
    profiles.push_back(&worlds.profile(reading.trial));
    misses.push_back(reading.log_time - worlds.log_time(*profiles.back(), sound_world));
  }
  const double own = worlds.terms().sharding_spread();
  const Spreads tight{.shared = cluster_spread, .sharding = own};
  const Spreads loose{.shared = cluster_spread, .min_term = wide_spread, .sharding = 3 * own};
  const auto add = [&](WorldId world, Spreads spreads, double prior) {
    explanations_.push_back(explain(profiles, noise, world, spreads, prior));
  };
  add(sound_world, tight, sound_prior);
  if (!readings.empty()) {
    add(sound_world, {.shared = 1.5, .sharding = own}, all_slow_prior);
    add(sound_world, {.shared = 1, .sharding = wide_spread}, unrelated_prior);
    for (WorldId world = 1; world < worlds.size(); ++world) {
      const double prior = worlds.terms().kinds()[Worlds::kind_in(world)].odds *
                           (Worlds::factor_in(world) > 1 ? rung_prior : fast_rung_prior);
      add(world, tight, prior);
      add(world, loose, prior * second_fault_share);
    }
    const auto [min_miss, max_miss] = std::ranges::minmax(misses);
    is_as_predicted_ = max_miss - min_miss < 2 * own + 3 * noise;
  }
  std::ranges::stable_sort(explanations_, std::greater{}, &Explanation::probability);
  const double top = explanations_.front().probability;
  for (Explanation& explanation : explanations_) {
    explanation.probability = std::exp(explanation.probability - top);
  }
  normalise();
  name_suspects();
  keep_the_likely();
}

TimeSlopes Belief::slopes_of(Worlds::Profile& profile, const Explanation& within) const {
  const std::span<const double> spreads = worlds_->terms().spreads();
  const double diluted =
      std::exp(worlds_->log_time(profile, sound_world) - worlds_->log_time(profile, within.world));
  TimeSlopes slopes{within.spreads.shared,
                    Worlds::log_rung / 2 * worlds_->own_share(profile, within.world)};
  for (std::size_t term = 0; term < spreads.size(); ++term) {
    slopes[2 + term] =
        std::max(spreads[term], within.spreads.min_term) * profile.shares[term] * diluted;
  }
  return slopes;
}

// Its probability is the prior times the Gaussian likelihood of the misses, with all that the world
// leaves open integrated out (Rasmussen and Williams, Gaussian Processes, algorithm 2.1).
Belief::Explanation Belief::explain(std::span<Worlds::Profile* const> profiles, double noise,
                                    WorldId world, Spreads spreads, double prior) const {
  constexpr double visible_change = 0.05;
  const std::size_t count = points_.size();
  Explanation made{.world = world, .spreads = spreads, .probability = std::log(prior)};
  made.slopes.reserve(count);
  made.weights.reserve(count);
  made.cholesky.resize(count * count);
  for (std::size_t row = 0; row < count; ++row) {
    const Point& point = points_[row];
    const double log_time = worlds_->log_time(*profiles[row], world);
    made.shows = made.shows || std::abs(log_time - worlds_->log_time(*profiles[row], sound_world)) >
                                   visible_change;
    made.weights.push_back(point.reading.log_time - log_time);
    made.slopes.push_back(slopes_of(*profiles[row], made));
    const std::span<double> line = std::span(made.cholesky).subspan(row * count, count);
    for (std::size_t column = 0; column <= row; ++column) {
      const std::span<const double> other = std::span(made.cholesky).subspan(column * count, count);
      const double left =
          dot(made.slopes[row], made.slopes[column]) +
          own_covariance(spreads.sharding,
                         point.first_of_sharding == points_[column].first_of_sharding,
                         row == column) -
          dot(line.first(column), other);
      line[column] = column < row ? left / other[column]
                                  : std::sqrt(left + noise * noise / point.reading.lines);
    }
    made.probability -= std::log(line[row]);
  }
  solve_lower(made.cholesky, made.weights);
  made.probability -= dot(made.weights, made.weights) / 2;
  solve_transposed(made.cholesky, made.weights);
  return made;
}

// A fault that no reading would show is no reason to look elsewhere, so it counts as none.
void Belief::name_suspects() {
  constexpr double suspected = 0.02;
  constexpr std::size_t max_suspects = 6;
  constexpr double found = 0.6;
  struct Suspect {
    WorldId world = sound_world;
    double probability = 0;
    double log_factors = 0;  // summed by probability
  };
  const std::span<const TimeKind> kinds = worlds_->terms().kinds();
  std::vector<Suspect> by_kind(1 + kinds.size());
  for (const Explanation& explanation : explanations_) {
    const WorldId world = explanation.shows ? explanation.world : sound_world;
    Suspect& suspect = by_kind[1 + Worlds::kind_in(world)];
    double between_rungs = 0;
    for (std::size_t row = 0; row < points_.size(); ++row) {
      between_rungs += Worlds::log_rung / 2 * explanation.slopes[row][1] * explanation.weights[row];
    }
    suspect.world = suspect.probability > 0 ? suspect.world : world;
    suspect.probability += explanation.probability;
    suspect.log_factors +=
        explanation.probability * (std::log(Worlds::factor_in(world)) + between_rungs);
  }
  std::ranges::stable_sort(by_kind, std::greater{}, &Suspect::probability);
  for (const Suspect& suspect : by_kind) {
    if (suspect.probability >= suspected && suspects_.size() < max_suspects) {
      suspects_.push_back(suspect.world);
    }
  }
  // Kinds that share a term, and that no reading tells apart, are one finding.
  const Suspect& likeliest = by_kind.front();
  if (likeliest.world == sound_world) {
    return;
  }
  const TimeKind& kind = kinds[Worlds::kind_in(likeliest.world)];
  double probability = 0;
  for (const Suspect& suspect : by_kind) {
    const bool overlaps = (worlds_->slow_terms(suspect.world).terms & kind.terms) != 0;
    probability += overlaps ? suspect.probability : 0;
  }
  if (probability >= found) {
    finding_ = {kind.name, kind.label, std::exp(likeliest.log_factors / likeliest.probability),
                std::min(probability, 1.0)};
  }
}

void Belief::keep_the_likely() {
  constexpr std::size_t max_explanations = 40;
  constexpr double min_probability = 0.002;
  const auto is_kept = [&](const Explanation& explanation) {
    return explanation.probability >= min_probability &&
           (explanation.shows || explanation.world == sound_world);
  };
  // What no reading would show predicts the readings as the sound world does.
  double unseen = 0;
  for (const Explanation& explanation : explanations_) {
    unseen += explanation.shows || explanation.world == sound_world ? 0 : explanation.probability;
  }
  const auto sound = std::ranges::find(explanations_, sound_world, &Explanation::world);
  if (sound->probability >= min_probability) {
    sound->probability += unseen;
    std::erase_if(explanations_, std::not_fn(is_kept));
    std::ranges::stable_sort(explanations_, std::greater{}, &Explanation::probability);
  } else {
    std::erase_if(explanations_, [&](const Explanation& explanation) {
      return explanation.probability < min_probability;
    });
  }
  explanations_.resize(std::min(explanations_.size(), max_explanations));
  normalise();
}

void Belief::normalise() {
  double total = 0;
  for (const Explanation& explanation : explanations_) {
    total += explanation.probability;
  }
  for (Explanation& explanation : explanations_) {
    explanation.probability /= total;
  }
}

Forecast Belief::forecast(const Trial& trial) const {
  Worlds::Profile& profile = worlds_->profile(trial);
  Forecast made{.sound_log_time = worlds_->log_time(profile, sound_world),
                .trial = trial,
                .sharding = sharding_of(trial.layout)};
  std::vector<double> own;  // for a sharding spread of 1
  own.reserve(points_.size());
  for (const Point& point : points_) {
    own.push_back(own_covariance(1, point.sharding == made.sharding, point.reading.trial == trial));
    made.lines = point.reading.trial == trial ? point.reading.lines : made.lines;
  }
  std::vector<double> with_readings(points_.size());
  std::vector<std::pair<double, double>> ranked;
  for (const Explanation& explanation : explanations_) {
    const TimeSlopes slopes = slopes_of(profile, explanation);
    const double spread = explanation.spreads.sharding;
    for (std::size_t row = 0; row < points_.size(); ++row) {
      with_readings[row] = dot(slopes, explanation.slopes[row]) + spread * spread * own[row];
    }
    if (made.log_times.empty()) {
      made.slopes = slopes;
      made.settled = with_readings;
      solve_lower(explanation.cholesky, made.settled);
    }
    made.log_times.push_back(worlds_->log_time(profile, explanation.world) +
                             dot(with_readings, explanation.weights));
    ranked.emplace_back(made.log_times.back(), explanation.probability);
  }
  std::ranges::sort(ranked);
  double below = 0;
  for (const auto& [log_time, probability] : ranked) {
    made.log_time = below < 0.5 ? log_time : made.log_time;
    below += probability;
  }
  return made;
}

double Belief::covariance(const Forecast& a, const Forecast& b) const {
  return dot(a.slopes, b.slopes) - dot(a.settled, b.settled) +
         own_covariance(explanations_.front().spreads.sharding, a.sharding == b.sharding,
                        a.trial == b.trial);
}

double Belief::doubt(const Forecast& forecast) const {
  double variance = covariance(forecast, forecast);
  for (std::size_t index = 0; index < explanations_.size(); ++index) {
    const double apart = forecast.log_times[index] - forecast.log_time;
    variance += explanations_[index].probability * apart * apart;
  }
  return std::sqrt(std::max(0.0, variance));
}

double Belief::doubt(const Forecast& a, const Forecast& b) const {
  return std::sqrt(std::max(0.0, covariance(a, a) + covariance(b, b) - 2 * covariance(a, b)));
}

Prospect Belief::prospect(const Forecast& current, const Forecast& candidate, double log_tokens,
                          bool is_wary) const {
  constexpr double tie = 1e-7;
  constexpr double min_margin = 0.01;
  constexpr double max_margin = 0.05;  // or a belief that knows little would never try anything
  constexpr double logistic_for_normal = 1.702;
  const double spread = std::max(doubt(current, candidate), tie);
  const bool model_agrees = log_tokens + current.sound_log_time - candidate.sound_log_time > tie;
  // A small gain can wait for more lines, which cost less than a switch does.
  const bool both_timed = current.lines > 0 && candidate.lines > 0;
  const double unsettled = current.lines > 0 ? 1.5 * noise_ / std::sqrt(current.lines) : 0;
  const double margin =
      std::max(unsettled, std::clamp(spread, both_timed ? tie : min_margin, max_margin));
  Prospect made;
  double any_faster = 0;
  for (std::size_t index = 0; index < explanations_.size(); ++index) {
    const double probability = explanations_[index].probability;
    const double log_speedup = log_tokens + current.log_times[index] - candidate.log_times[index];
    const double gain = 1 - std::exp(-log_speedup);
    made.support += log_speedup > margin ? probability : 0;
    any_faster += log_speedup > std::max(tie, unsettled) ? probability : 0;
    made.upside += probability * std::max(gain, 0.0);
    made.downside += probability * std::max(-gain, 0.0);
    made.risk += probability / (1 + std::exp(logistic_for_normal * log_speedup / spread));
  }
  if (model_agrees && any_faster >= 0.5 && !both_timed && !is_wary) {
    made.support = any_faster;
  }
  // A layout that has been timed is not tried again on an off chance.
  if (candidate.lines > 0) {
    made.support = made.support >= 0.5 ? made.support : 0;
    made.upside = std::max(0.0, made.upside - made.downside);
  }
  return made;
}

}  // namespace shardshift
