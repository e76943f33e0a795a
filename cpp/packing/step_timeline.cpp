#include "packing/step_timeline.hpp"

#include <algorithm>
#include <map>

namespace shardshift::packing {
namespace {

// Of a class's time. The rest is traffic.
struct ClassShares {
  double work = 1;
  double padding = 0;
};

std::vector<ClassShares> class_shares(const StepTimer& timer, const Layout& layout,
                                      const PlacedDraws& placed, Packing packing) {
  LoadTimer loads(timer.setup(), timer.seq(), layout);
  if (placed.shapes_vary) {
    loads.vary_shapes();
  }
  const bool pads = packing == Packing::padded || pads_micro_batches(timer.setup().job.training);
  std::vector<ClassShares> shares;
  for (const LoadClass& like : placed.classes) {
    const double tokens = pads ? static_cast<double>(placed.ranks.tokens) : like.tokens;
    std::vector<double> attention = like.attention;
    for (double& share : attention) {
      share = packing == Packing::padded ? 1 : share * like.tokens / tokens;
    }
    const Seconds whole = loads.time(like.ranks, tokens, attention).whole_model;
    const Seconds alone =
        std::min(loads.time(1, tokens / like.ranks, attention).whole_model, whole);
    // Real tokens cost what they would in a micro-batch filled with documents like theirs.
    const Seconds real =
        pads ? like.tokens / tokens * loads.time(1, tokens / like.ranks, like.attention).whole_model
             : alone;
    const double work = std::min(real, alone) / whole;
    shares.push_back({.work = work, .padding = alone / whole - work});
  }
  return shares;
}

}  // namespace

// The ranks' clocks leave the pipeline out, so its bubble is the idle time after the last load.
std::vector<StepTimeline> timelines_of(StepTimer& timer, const Layout& layout,
                                       const TimedRun& run) {
  const double slowed = 1 + transformer::grid_of(layout, timer.setup()).straggler_share;
  std::map<Packing, std::vector<ClassShares>> shares_by_packing;
  std::vector<StepTimeline> timelines;
  for (const TimedStep& timed : run.steps) {
    const auto placed =
        timer.corpus().placed(Ranks::of(layout, timer.seq(), timed.packing), timed.packing);
    std::vector<ClassShares>& shares = shares_by_packing[timed.packing];
    if (shares.empty()) {
      shares = class_shares(timer, layout, *placed, timed.packing);
    }
    const PlacedStep& step = placed->steps[timelines.size()];
    const std::vector<Seconds> times = timer.timed(layout, timed.packing).times_of(step);
    std::vector<Seconds> starts(times.size());
    const Seconds end = run_loads(step, placed->ranks, times, 1, timed.lockstep, starts);
    const double scale = std::min(slowed / layout.pp, timed.passes / end);
    StepTimeline& timeline = timelines.emplace_back(
        StepTimeline{.ranks = placed->ranks.count, .passes = timed.passes, .update = timed.update});
    timeline.loads.reserve(times.size());
    for (std::size_t index = 0; index < times.size(); ++index) {
      const ClassedLoad& load = step.loads[index];
      const ClassShares share = load.load_class < 0 ? ClassShares{} : shares[load.load_class];
      const Seconds busy = scale * times[index];
      timeline.loads.push_back({load, scale * starts[index], share.work * busy,
                                share.padding * busy,
                                std::max(1 - share.work - share.padding, 0.0) * busy});
    }
  }
  return timelines;
}

TimeShares shares_of(const std::vector<StepTimeline>& timelines) {
  Seconds all;
  for (const StepTimeline& timeline : timelines) {
    all += timeline.total();
  }
  TimeShares shares;
  for (const StepTimeline& timeline : timelines) {
    shares.update += timeline.update / all;
    for (const TimedLoad& load : timeline.loads) {
      const double ranks = 1.0 * load.ranks / timeline.ranks;
      shares.work += ranks * (load.work / all);
      shares.padding += ranks * (load.padding / all);
      shares.traffic += ranks * (load.traffic / all);
    }
  }
  shares.idle = std::max(1 - shares.work - shares.padding - shares.traffic - shares.update, 0.0);
  return shares;
}

}  // namespace shardshift::packing
