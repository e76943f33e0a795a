#pragma once

#include "domain/job.hpp"
#include "domain/teaching_constants.hpp"
#include "io/field.hpp"

// The settings of each cost model: a scenario's `training` and `teaching`.
namespace shardshift {

Training read_training(const Field& field);
Json to_json(const Training& training);

TeachingConstants read_teaching(const Field& field);
Json to_json(const TeachingConstants& constants);

}  // namespace shardshift
