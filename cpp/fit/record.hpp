#pragma once

#include <array>
#include <span>
#include <string_view>

#include "domain/measured_run.hpp"

// What the published runs say of the model, in few enough bytes to go with every answer.
namespace shardshift::fit {

// A measured mix of accelerator, stack and architecture, with its scale and length.
struct Coverage {
  std::string_view accelerator;
  Framework framework = Framework::megatron;
  Kernels kernels = Kernels::current;
  bool experts = false;
  int gpus = 0;
  int seq = 0;
};

inline Coverage coverage_of(const Job& job, const Workload& workload) {
  return {.accelerator = job.cluster.accelerator.name,
          .framework = job.training.framework,
          .kernels = job.training.kernels,
          .experts = job.model.has_experts(),
          .gpus = workload.gpus,
          .seq = workload.seq};
}

// Each band is the 90th percentile of the errors of step time, with the run's model left out.
struct Record {
  std::array<double, framework_names.size()> dense_bands;  // by framework
  double expert_band = 0;
  double tie_band = 0;  // the median error of the ratio of two good layouts of one job
  std::span<const Coverage> coverage;  // only runs that no like run passes in both scale and length
};

const Record& fitted_record();

}  // namespace shardshift::fit
