#pragma once

#include <string>
#include <vector>

#include "packing/comparison.hpp"

namespace shardshift::api {

// "1.21× (1.12× to 1.33× over 10 drawn steps)"
std::string gain_text(const packing::Spread& gain, int draws);

// `error` is the share within which two layouts cannot be told apart.
std::string pack_text(const packing::Comparison& comparison, double error);

std::vector<std::string> pack_notes(const Job& job, const packing::Comparison& comparison,
                                    const packing::Draws& draws);

// What a job needs in order to run a packing; empty where any loader will do.
std::string packing_requirement(Packing packing);

}  // namespace shardshift::api
