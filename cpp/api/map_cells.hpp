#pragma once

#include <optional>
#include <string>
#include <vector>

#include "domain/scenario.hpp"
#include "io/field.hpp"
#include "search/search.hpp"

namespace shardshift::api {

// Searches one workload after another, and reports them as the cells of a map.
class MapCells {
 public:
  MapCells(const Field& pinned, const Scenario& scenario);

  void search(const CostModel& model, const Workload& workload);
  [[nodiscard]] Json json() const;

 private:
  int region_of(const Layout& layout);

  AxisLimits free_;
  std::optional<AxisLimits> held_;
  std::string held_label_;
  // The distinct degrees that win somewhere. A cell's dp follows from its GPUs, so it is left out.
  std::vector<Layout> regions_;
  std::vector<int> region_;
  std::vector<double> tokens_per_s_;
  std::vector<double> tokens_per_s_per_gpu_;
  std::vector<double> losses_;
};

}  // namespace shardshift::api
