#pragma once

#include <cstdint>
#include <vector>

#include "domain/scenario.hpp"
#include "io/field.hpp"

namespace shardshift::api {

// What a map sets against sequence length, and how that figure is read from and put into a
// scenario.
class MapAxis {
 public:
  MapAxis(const Field& field, CostModelKind cost_model);

  [[nodiscard]] std::string_view name() const;
  [[nodiscard]] std::string_view label() const;
  [[nodiscard]] double read_value(const Field& field) const;

  [[nodiscard]] double value_in(const Scenario& scenario, const Workload& workload) const;
  // Round values, rising, that span the scenario's own.
  [[nodiscard]] std::vector<Count> values_around(const Scenario& scenario, int size) const;

  // Sets the top-level figure, and leaves the phases alone.
  void set(Scenario& scenario, double value) const;
  // The same change, as the top-level members that replace those of the `given` scenario.
  [[nodiscard]] Json members_for(const Field& given, double value) const;

 private:
  enum class Kind : std::uint8_t { gpus, network, memory, batch };
  Kind kind_;
  bool teaching_;
};

}  // namespace shardshift::api
