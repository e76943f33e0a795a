#include "api/wording/memory_text.hpp"

#include "api/wording/why_text.hpp"
#include "base/text.hpp"
#include "search/recommended.hpp"

namespace shardshift::api {
namespace {

std::string copies_text(const Layout& layout) {
  if (layout.replica_gpus() > 1) {
    return fill("{} GPUs share each copy of the model", {grouped(layout.replica_gpus())});
  }
  return layout.zero > 0 ? "each GPU runs a copy of the model"
                         : "each GPU has a whole copy of the model";
}

std::string former_text(const CostModel& model, const Scored& former, const Layout& held) {
  const std::string tuning = tuning_changes(former.layout, held);
  const std::string label = same_sharding(former.layout, held)
                                ? (tuning.empty() ? "the earlier tuning" : tuning)
                                : sharding_label(former.layout);
  if (is_safe(model, former.score)) {
    return fill("With {} it would still fit, so that change was for speed.", {label});
  }
  if (former.score.fits) {
    return fill("With {} a GPU would need {}, too near its limit.",
                {label, gib_text(former.score.required_memory)});
  }
  return fill("With {} a GPU would need {}, and run out of memory.",
              {label, gib_text(former.score.required_memory)});
}

}  // namespace

std::string memory_point_text(const CostModel& model, const MemoryPoint& point) {
  const std::string length = counted(point.workload.seq, "token");
  if (!point.held) {
    return fill("At {} no layout fits. It would take more GPUs, or more memory in each.", {length});
  }
  const auto& [layout, score] = point.held->scored;
  const std::string now = fill("At {}, {}: {}. A GPU holds {} of its {}.",
                               {length, copies_text(layout), sharding_label(layout),
                                gib_text(score.required_memory), gib_text(model.capacity())});
  return point.former ? now + " " + former_text(model, point.former->scored, layout) : now;
}

}  // namespace shardshift::api
