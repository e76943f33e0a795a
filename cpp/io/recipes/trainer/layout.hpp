#pragma once

#include "io/recipes/recipe.hpp"
#include "io/recipes/settings.hpp"

// The degrees, stages and batch in a trainer's fields, which trainer_job.hpp lists.
namespace shardshift {

// The GPUs that the degrees or the batch call for; 0 where they leave that open.
int gpus_of_fields(Settings& fields);
// The fewest that the degrees allow.
int min_gpus_of_fields(Settings& fields);

// Sets the job's layout and global batch.
void read_trainer_layout(Settings& fields, int gpus, int gpus_per_node, RecipeJob& job);

}  // namespace shardshift
