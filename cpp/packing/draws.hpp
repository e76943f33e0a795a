#pragma once

#include <vector>

#include "cost/transformer/setup.hpp"
#include "domain/documents.hpp"

namespace shardshift::packing {

// The documents of one step, which sum to the batch.
struct DrawnStep {
  std::vector<int> lengths;        // in order of arrival
  std::vector<int> longest_first;  // their indices
  // A row for each document, and a column for each kind of layer: its attention, in tokens of a
  // whole sequence that would take as much.
  std::vector<double> attention;
  std::vector<double> work;  // of each document, where a token without attention is 1

  [[nodiscard]] int size() const { return static_cast<int>(lengths.size()); }
};

// A draw is one step's documents, sampled from the corpus. Every layout and packing of a workload
// is timed on the same draws.
struct Draws {
  // It is bad input where a step holds too many documents.
  Draws(const transformer::Setup& setup, const Workload& workload, Count seed);

  [[nodiscard]] int size() const { return static_cast<int>(steps.size()); }
  [[nodiscard]] double documents_per_step() const { return documents / size(); }
  [[nodiscard]] bool lengths_vary() const { return shortest != longest; }

  std::vector<DrawnStep> steps;
  int kinds = 0;
  double step_tokens = 0;
  double documents = 0;
  double cut_documents = 0;  // those that were longer than a sequence
  int longest = 0;
  int shortest = 0;
  double median = 0;  // as LengthSampler has these two
  double sigma = 0;
  std::vector<double> mean_attention;  // of a token, for each kind of layer
  int even_length = 0;  // documents all this long have as much attention, or just less
};

}  // namespace shardshift::packing
