#pragma once

#include <concepts>
#include <cstddef>
#include <functional>
#include <memory>
#include <string_view>
#include <utility>

namespace shardshift {

// How far a long call has come.
struct ProgressReport {
  double fraction = 0;  // of the whole call; it never falls
  // The stage under way, which reads "12 of 30 phases searched". A total of 0 counts nothing.
  std::size_t done = 0;
  std::size_t total = 0;
  std::string_view units;
};

// What long work reports through. It stands for a part of the whole call, so that each function
// counts only its own units. A default one reports to nobody. No result may depend on it.
class Progress {
 public:
  Progress() = default;

  // The whole of a call, for a listener that wants only the fraction.
  template <std::invocable<double> Listener>
    requires(!std::same_as<Listener, Progress>)
  Progress(Listener listener)  // NOLINT(*-explicit-*): a plain function is passed in its place
      : Progress(
            reporting_to([listener = std::move(listener)](const ProgressReport& report) mutable {
              listener(report.fraction);
            })) {}

  static Progress reporting_to(std::function<void(const ProgressReport&)> listener);

  // The stretch between two fractions of this one.
  [[nodiscard]] Progress part(double from, double to) const;
  // One of `parts` equal stretches.
  [[nodiscard]] Progress nth_part(std::size_t index, std::size_t parts) const;

  // Cheap enough for any loop: of a large total, only about a thousand counts are passed on.
  void count(std::size_t done, std::size_t total, std::string_view units) const;
  // For work that has no units.
  void operator()(double fraction) const;

 private:
  struct Sink;

  void report(ProgressReport within_part) const;

  std::shared_ptr<Sink> sink_;
  double start_ = 0;
  double length_ = 1;
};

}  // namespace shardshift
