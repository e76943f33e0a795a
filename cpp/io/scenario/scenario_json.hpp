#pragma once

#include "domain/scenario.hpp"
#include "io/fields/field_table.hpp"
#include "io/scenario/phases_json.hpp"

namespace shardshift {

// Every other table is reached from this one.
extern const FieldTable<Scenario> scenario_fields;

// Errors name fields from the scenario's own root: "cluster.gpus".
Scenario read_scenario(const Field& field);
inline Scenario scenario_in(const Json& json) { return read_scenario(Field(json, "scenario")); }

// The scenario that was `given`, with every default filled in and every number read.
Json resolved_json(const Scenario& scenario, const Field& given);

}  // namespace shardshift
