#pragma once

#include "fit/measured_accuracy.hpp"
#include "fit/record.hpp"

namespace shardshift::fit {

// The bands and margins that the residuals call for. docs/reference/accuracy.md gives each rule.
Tolerances tolerances_of(const MeasuredAccuracy& accuracy);

}  // namespace shardshift::fit
