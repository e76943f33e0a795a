#include "api/packing/pack_json.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "api/reports/result_json.hpp"
#include "packing/picture.hpp"

namespace shardshift::api {
namespace {

using packing::Placement;
using packing::Strategy;

// What one strategy does on the draw that is shown.
struct ShownStep {
  packing::TimeShares shares;  // of all the draws
  packing::StepTimeline timeline;
  Placement placement;
};

std::optional<ShownStep> shown_step(const packing::DocumentModel& model, const Strategy& strategy,
                                    int draw) {
  if (!strategy.run || !strategy.scored) {
    return std::nullopt;
  }
  const Layout& layout = strategy.scored->layout;
  packing::StepTimer timer(model.setup(), strategy.workload, model.corpus(strategy.workload));
  std::vector<packing::StepTimeline> timelines = timelines_of(timer, layout, *strategy.run);
  const Packing placed_as = strategy.run->steps[draw].packing;
  return ShownStep{
      .shares = shares_of(timelines),
      .timeline = std::move(timelines[draw]),
      .placement = place(timer.draws().steps[draw],
                         packing::Ranks::of(layout, timer.seq(), placed_as), placed_as)};
}

Json pack_result_json(const CostModel& model, const Strategy& strategy,
                      const std::optional<ShownStep>& shown) {
  Json result = result_json(model, strategy.workload, strategy.scored);
  result.set("tokens_per_rank", strategy.scored ? packing::tokens_per_rank(strategy.scored->layout,
                                                                           strategy.workload.seq)
                                                : 0);
  result.set("spread", shown ? spread_json(throughput_of(strategy)) : Json());
  result.set("shares", shown ? Json::object({{"work", shown->shares.work},
                                             {"padding", shown->shares.padding},
                                             {"traffic", shown->shares.traffic},
                                             {"idle", shown->shares.idle},
                                             {"update", shown->shares.update}})
                             : Json());
  return result;
}

Json block_json(const packing::PictureBlock& block) {
  return Json::object({{"kind", packing::block_kind_names[std::to_underlying(block.kind)]},
                       {"start_s", block.start},
                       {"end_s", block.end},
                       {"row", block.row},
                       {"rows", block.rows},
                       {"ranks", block.ranks},
                       {"documents", block.documents},
                       {"tokens", block.tokens},
                       {"longest", block.longest}});
}

Json placements_json(const Placement& placement) {
  int document = 0;
  return Json::array(placement.load_of, [&](int index) {
    const packing::Load& load = placement.loads[index];
    Json ranks = Json::array();
    for (int rank = 0; rank < load.ranks; ++rank) {
      ranks.push(load.first_rank + rank);
    }
    return Json::object(
        {{"document", document++}, {"ranks", std::move(ranks)}, {"round", load.round}});
  });
}

// Past this many numbers, a sample would take hundreds of megabytes.
bool is_listable(std::span<const std::optional<ShownStep>> steps) {
  constexpr Count max_numbers = 6'000'000;
  constexpr int numbers_for_an_entry = 12;
  Count numbers = 0;
  for (const std::optional<ShownStep>& step : steps) {
    for (std::size_t document = 0; step && document < step->placement.load_of.size(); ++document) {
      numbers +=
          numbers_for_an_entry + step->placement.loads[step->placement.load_of[document]].ranks;
    }
  }
  return numbers <= max_numbers;
}

}  // namespace

Json spread_json(const std::optional<packing::OverDraws>& spread) {
  return spread
             ? Json::object(
                   {{"low", spread->low}, {"expected", spread->expected}, {"high", spread->high}})
             : Json();
}

Json gains_json(const packing::PackingComparison& comparison) {
  const Strategy& dynamic = comparison[Packing::dynamic];
  return Json::object(
      {{"gain", spread_json(gain_of(dynamic, comparison[Packing::balanced]))},
       {"gain_over_packed", spread_json(gain_of(dynamic, comparison[Packing::packed]))}});
}

Json strategies_json(const packing::DocumentModel& model,
                     const packing::PackingComparison& comparison, bool with_sample) {
  const int draw = comparison.typical_draw();
  const auto corpus = model.corpus(comparison[Packing::packed].workload);
  const packing::DrawnStep& step = corpus->draws.steps[draw];
  std::vector<std::optional<ShownStep>> shown;
  Seconds longest;
  for (const Strategy& strategy : comparison.strategies) {
    const std::optional<ShownStep>& added = shown.emplace_back(shown_step(model, strategy, draw));
    if (added && strategy.workload.packing != Packing::padded) {
      longest = std::max(longest, added->timeline.total());
    }
  }
  if (const std::optional<ShownStep>& padded = shown.front(); padded && longest.value == 0) {
    longest = padded->timeline.total();
  }
  const Seconds scale = packing::round_scale(longest);
  const bool lists = with_sample && is_listable(shown);

  Json results = Json::object();
  Json placements = Json::object();
  Json steps = Json::object();
  for (std::size_t index = 0; index < shown.size(); ++index) {
    const std::string_view name = packing_names[index];
    const Strategy& strategy = comparison.strategies[index];
    const std::optional<ShownStep>& own = shown[index];
    const bool lacks =
        may_regroup(packing::compared_packings[index]) && !comparison.why_no_dynamic.empty();
    results.set(name, lacks ? Json() : pack_result_json(model, strategy, own));
    placements.set(name, own && lists ? placements_json(own->placement) : Json());
    steps.set(name, Json());
    if (own && strategy.scored) {
      const Layout& layout = strategy.scored->layout;
      steps.set(name,
                Json::object(
                    {{"seconds", own->timeline.total()},
                     {"ranks", own->timeline.ranks},
                     {"gpus_per_rank", layout.tp * layout.pp},
                     {"rows", packing::picture_rows(own->timeline.ranks)},
                     {"blocks", Json::array(blocks_of(own->timeline, step, own->placement, scale),
                                            block_json)}}));
    }
  }
  return Json::object(
      {{"strategies", std::move(results)},
       {"sample",
        lists ? Json::object({{"lengths", step.lengths}, {"placements", std::move(placements)}})
              : Json()},
       {"picture", Json::object({{"seconds", scale}, {"steps", std::move(steps)}})}});
}

Json document_figures_json(const Documents& documents, const packing::Draws& draws) {
  return Json::object(
      {{"median", draws.median},
       {"sigma", draws.sigma},
       {"mean", draws.step_tokens / draws.documents_per_step()},
       {"longest", draws.longest},
       {"per_step", draws.documents_per_step()},
       {"cut_share", draws.cut_documents / draws.documents},
       {"credit", documents.preset != nullptr ? Json(documents.preset->credit) : Json()}});
}

}  // namespace shardshift::api
