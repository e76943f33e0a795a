#include "api/wording/picks_text.hpp"

#include <algorithm>
#include <cmath>

#include "api/wording/lists.hpp"
#include "base/text.hpp"
#include "search/recommended.hpp"

namespace shardshift::api {
namespace {

std::string other_phases_text(std::string_view pattern, std::ptrdiff_t phases) {
  return phases > 1 ? fill(pattern, {counted(phases - 1, "other phase")}) : "";
}

std::string oddities_text(const Pick& pick, const ModelShape& model) {
  const Layout& layout = pick.scored.layout;
  std::vector<std::string> clauses;
  if (pick.oddities.idles_servers) {
    clauses.push_back(fill("leaves {} idle", {counted(layout.idle_gpus, "GPU")}));
  }
  if (pick.oddities.changes_batch) {
    clauses.push_back(
        fill("changes the batch from {} to {}",
             {grouped(plain_batch(pick.workload)), counted(layout.global_batch, "sequence")}));
  }
  if (pick.oddities.odd_degrees) {
    clauses.push_back(
        is_round_degree(layout.tp) && is_round_degree(layout.cp)
            ? fill("deals {} to {} stages", {counted(model.layers(), "layer"), grouped(layout.pp)})
            : fill("has an unusual {}", {is_round_degree(layout.tp) ? "cp" : "tp"}));
  }
  return listed(clauses);
}

std::string plain_layout_text(const CostModel& model, const Pick& pick) {
  if (!pick.plain) {
    return "No plain layout fits these GPUs and this batch.";
  }
  const std::string speed =
      std::abs(pick.plain_loss) < min_mentioned_share
          ? "as fast"
          : percent(std::abs(pick.plain_loss)) + (pick.plain_loss > 0 ? " slower" : " faster");
  return fill("The fastest plain layout there, {}, is {}{}.",
              {sharding_label(pick.plain->layout), speed,
               is_safe(model, pick.plain->score) ? "" : ", and is not safe"});
}

}  // namespace

std::string margin_words(const CostModel& model) {
  const Bytes margin = model.capacity() - model.within_margin().capacity();
  return fill("{} of a GPU's memory ({})", {percent(margin / model.capacity()), gib_text(margin)});
}

std::optional<std::string> margin_text(const CostModel& model, const Picks& picks) {
  if (!keeps_margin(model) || std::ranges::none_of(picks.phases, &Pick::safe)) {
    return std::nullopt;
  }
  const std::string opening = fill(
      "The plan keeps {} free{}",
      {margin_words(model), std::ranges::all_of(picks.phases, &Pick::safe) ? "" : " where it can"});
  if (!picks.has_margin_cost) {
    return opening + ".";
  }
  const std::string_view scope = picks.all_weighed ? "" : " in its longest phases";
  const Pick& dearest = *std::ranges::max_element(picks.phases, {}, &Pick::margin_cost);
  if (!dearest.passed_over || dearest.margin_cost < min_mentioned_share) {
    return fill("{}, at no cost in speed{}.", {opening, scope});
  }
  const std::string tighter =
      fill("{} would need {}", {sharding_label(dearest.passed_over->layout),
                                gib_text(dearest.passed_over->score.required_memory)});
  if (picks.phases.size() == 1) {
    return fill("{}. That costs {} of the speed: at its fastest, {}.",
                {opening, percent(dearest.margin_cost), tighter});
  }
  return fill(
      "{}. That costs {} of the run's speed{}, and {} at {}: at its fastest there, {}.",
      {opening, picks.margin_cost < min_mentioned_share ? "under 0.1%" : percent(picks.margin_cost),
       scope, percent(dearest.margin_cost), counted(dearest.workload.seq, "token"), tighter});
}

std::optional<std::string> unsafe_text(const CostModel& model, const Picks& picks) {
  const auto pick = std::ranges::find(picks.phases, false, &Pick::safe);
  if (pick == picks.phases.end()) {
    return picks.own_tight_memory.transform([&](Bytes required) {
      return fill("As it stands your job needs {} of {}, which is less margin than a plan keeps.",
                  {gib_text(required), gib_text(model.capacity())});
    });
  }
  return fill(
      "At {}, {} {} free. {} needs {} of {}, and may run out of memory: try a few steps first.{}",
      {counted(pick->workload.seq, "token"),
       pick->is_own ? "no tuning of your layout keeps" : "no layout keeps", margin_words(model),
       sharding_label(pick->scored.layout), gib_text(pick->scored.score.required_memory),
       gib_text(model.capacity()),
       other_phases_text(" Memory is tight in {} too.",
                         std::ranges::count(picks.phases, false, &Pick::safe))});
}

std::optional<std::string> plain_text(const Scenario& scenario, const CostModel& model,
                                      const Picks& picks) {
  const auto is_odd = [](const Pick& pick) { return pick.oddities.any(); };
  const auto pick = std::ranges::find_if(picks.phases, is_odd);
  if (scenario.search.plain) {
    return "The search is held to plain layouts: every node, your own batch, and round degrees.";
  }
  if (pick == picks.phases.end() || !pick->weighed) {
    return std::nullopt;
  }
  return fill(
      picks.holds_one_layout ? "At {}, the layout to hold, {}, {}. {}{}" : "At {}, {} {}. {}{}",
      {counted(pick->workload.seq, "token"), sharding_label(pick->scored.layout),
       oddities_text(*pick, scenario.job.model), plain_layout_text(model, *pick),
       other_phases_text(" The plan is not plain in {} either.",
                         std::ranges::count_if(picks.phases, is_odd))});
}

}  // namespace shardshift::api
