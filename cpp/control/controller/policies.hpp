#pragma once

#include <span>
#include <string_view>

#include "control/controller/online.hpp"
#include "control/plan/plans.hpp"

namespace shardshift {

// A policy either follows one of the plans, or decides as it goes.
struct Policy {
  std::string_view name;
  std::string_view label;
  std::string_view rule;
  Plan Plans::* plan = nullptr;
  OnlineRule decide = nullptr;
};

std::span<const Policy> policies();

Outcome simulate(Plans& plans, const Policy& policy, bool keeps_stretches = false,
                 const Progress& progress = {});

}  // namespace shardshift
