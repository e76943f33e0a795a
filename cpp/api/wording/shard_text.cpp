#include "api/wording/shard_text.hpp"

#include "base/text.hpp"
#include "control/reshard/shards.hpp"
#include "control/traffic.hpp"

namespace shardshift::api {
namespace {

std::string part_text(std::string_view name, Slice slice) {
  return fill("{} {} of {}", {name, grouped(slice.index + 1), grouped(slice.count)});
}

// Counted from 1: "5–8", or "5" alone.
std::string range_text(int begin, int end) {
  return end == begin + 1 ? grouped(end) : fill("{}–{}", {grouped(begin + 1), grouped(end)});
}

std::string layers_text(const Layout& layout, int stage) {
  constexpr int max_ranges = 4;
  std::string text;
  int ranges = 0;
  for (const LayerRange layers : layers_on(layout, stage)) {
    if (layers.end > layers.begin && ++ranges <= max_ranges) {
      text += (text.empty() ? "layers " : ", ") + range_text(layers.begin, layers.end);
    }
  }
  return text.empty() ? "no layers" : text + (ranges > max_ranges ? ", …" : "");
}

}  // namespace

std::string shard_text(const CostModel& model, const Layout& layout, int rank) {
  const RankShard shard = shard_of(layout, rank);
  std::string text = "every layer";
  if (layout.pp > 1) {
    text = !model.capabilities().real_job ? part_text("stage", {shard.stage, layout.pp})
                                          : layers_text(layout, shard.stage);
  }
  const auto add = [&](std::string_view name, Slice slice) {
    text += slice.count > 1 ? "; " + part_text(name, slice) : "";
  };
  const auto place_on = [&](TrafficAxis axis) {
    const RankGroups groups = groups_on(layout, axis);
    return Slice{groups.index(rank), groups.ranks};
  };
  add("tensor slice", place_on(TrafficAxis::tp));
  add("expert set", shard.routed.experts);
  add("sequence part", place_on(TrafficAxis::cp));
  add("batch part", place_on(TrafficAxis::dp));
  add(layout.zero == 3 ? "weight and optimizer shard" : "optimizer shard",
      {RankGrid(layout).dense_zero().shard.index(rank), layout.shard_group});
  return text;
}

}  // namespace shardshift::api
