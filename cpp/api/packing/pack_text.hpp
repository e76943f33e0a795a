#pragma once

#include <string>
#include <vector>

#include "domain/scenario.hpp"
#include "packing/comparison.hpp"

namespace shardshift::api {

// "1.21× (1.12× to 1.33× over 10 drawn steps)"
std::string gain_text(const packing::OverDraws& gain, int draws);

// `error` is the share within which two layouts cannot be told apart.
std::string pack_text(const packing::PackingComparison& comparison, double error);

std::vector<std::string> pack_notes(const Job& job, const Phase& phase,
                                    const packing::PackingComparison& comparison,
                                    const packing::Draws& draws);

// Empty unless the phase is planned with shorter sequences than it states.
std::string shorter_sequences_note(const Phase& phase);

// What a job needs in order to run a packing; empty where any loader will do.
std::string packing_requirement(Packing packing);

}  // namespace shardshift::api
