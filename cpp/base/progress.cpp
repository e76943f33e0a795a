#include "base/progress.hpp"

#include <algorithm>

namespace shardshift {

struct Progress::Sink {
  std::function<void(const ProgressReport&)> listener;
  double furthest = 0;  // a stage that is run again counts from 0, and the fraction waits for it
};

Progress Progress::reporting_to(std::function<void(const ProgressReport&)> listener) {
  Progress whole;
  whole.sink_ = std::make_shared<Sink>(Sink{.listener = std::move(listener)});
  return whole;
}

Progress Progress::part(double from, double to) const {
  Progress stretch = *this;
  stretch.start_ = start_ + from * length_;
  stretch.length_ = (to - from) * length_;
  return stretch;
}

Progress Progress::nth_part(std::size_t index, std::size_t parts) const {
  const auto whole = static_cast<double>(parts);
  return part(static_cast<double>(index) / whole, static_cast<double>(index + 1) / whole);
}

void Progress::count(std::size_t done, std::size_t total, std::string_view units) const {
  constexpr std::size_t max_reports = 1000;
  if (sink_ && total > 0 && (done == total || done % (total / max_reports + 1) == 0)) {
    report({static_cast<double>(done) / static_cast<double>(total), done, total, units});
  }
}

void Progress::operator()(double fraction) const {
  if (sink_) {
    report({.fraction = fraction});
  }
}

void Progress::report(ProgressReport within_part) const {
  sink_->furthest = std::clamp(start_ + within_part.fraction * length_, sink_->furthest, 1.0);
  within_part.fraction = sink_->furthest;
  sink_->listener(within_part);
}

}  // namespace shardshift
