#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "domain/restart_time.hpp"

// The constants of the `fitted` switch method, from published start-up and checkpoint times.
namespace shardshift::fit {

enum class RestartPart : std::uint8_t { startup, startup_and_load, save, load, save_and_reshard };

struct PublishedRestart {
  std::string_view source;
  RestartPart timed = RestartPart::startup;
  double billion_params = 0;
  int gpus = 0;  // 0: not stated
  std::string_view hardware;
  double seconds = 0;
};

std::span<const PublishedRestart> published_restarts();

Seconds predicted_time(const RestartConstants& constants, const PublishedRestart& row);

struct RestartFit {
  RestartConstants constants;     // to three digits
  std::vector<Seconds> held_out;  // for each row, what a fit on the others predicts
};

RestartFit fit_restarts(std::span<const PublishedRestart> rows);

}  // namespace shardshift::fit
