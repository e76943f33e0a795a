#pragma once

#include "domain/cluster.hpp"
#include "io/field.hpp"

namespace shardshift {

// A preset's name, or an object whose figures replace those of the preset named by `like`.
Accelerator read_accelerator(const Field& field);
Json to_json(const Accelerator& accelerator);

Cluster read_cluster(const Field& field);

}  // namespace shardshift
