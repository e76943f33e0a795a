#include "api/packing/pack_text.hpp"

#include "api/wording/estimates.hpp"
#include "base/text.hpp"
#include "frameworks/rules.hpp"

namespace shardshift::api {
namespace {

using packing::Strategy;

std::string strategy_text(const Strategy& strategy) {
  const auto& [layout, score] = strategy.scored.value();
  return fill("{}, at {} tokens/s", {sharding_label(layout), estimate(score.tokens_per_s)});
}

std::string times_text(double ratio) { return rounded(ratio) + "×"; }

std::string dynamic_text(const packing::PackingComparison& comparison, double error) {
  const Strategy& dynamic = comparison[Packing::dynamic];
  const Strategy& balanced = comparison[Packing::balanced];
  const std::string fixed = fill("The best fixed layout is {}.", {strategy_text(balanced)});
  const std::optional<packing::OverDraws> gain = gain_of(dynamic, balanced);
  if (!gain || !dynamic.run) {
    return fixed +
           (comparison.why_no_dynamic.empty()
                ? " No layout that Megatron can regroup fits."
                : fill(" Groups cannot follow the documents: {}.", {comparison.why_no_dynamic}));
  }
  const std::string figure = gain_text(*gain, static_cast<int>(dynamic.run->steps.size()));
  if (gain->expected <= 1 + rate_resolution) {
    return fill("Giving each document its own GPUs gains nothing here: it runs at {}. {}",
                {figure, fixed});
  }
  if (gain->expected <= 1 + error) {
    return fill(
        "Giving each document its own GPUs runs at {}, which is inside the prediction's error of "
        "{}%. {}",
        {figure, estimate(100 * error), fixed});
  }
  return fill(
      "Giving each document only the GPUs that it needs trains {} as fast as the best fixed layout "
      "with balanced packing. Its own layout is {}.",
      {figure, strategy_text(dynamic)});
}

}  // namespace

std::string gain_text(const packing::OverDraws& gain, int draws) {
  const std::string expected = times_text(gain.expected);
  const std::string span = span_text(times_text(gain.low), times_text(gain.high));
  return span == expected ? expected
                          : fill("{} ({} over {})", {expected, span, counted(draws, "drawn step")});
}

std::string pack_text(const packing::PackingComparison& comparison, double error) {
  const Strategy& balanced = comparison[Packing::balanced];
  if (!balanced.run) {
    return fill("No layout fits at {} on {}.",
                {counted(balanced.workload.seq, "token"), counted(balanced.workload.gpus, "GPU")});
  }
  std::string text = dynamic_text(comparison, error);
  if (const auto evened = gain_of(balanced, comparison[Packing::packed]);
      evened && evened->expected > 1 + error) {
    text += fill(" Balancing alone is {} as fast as packing in order of arrival.",
                 {times_text(evened->expected)});
  }
  return text;
}

std::string shorter_sequences_note(const Phase& phase) {
  return phase.stated_seq > phase.workload.seq
             ? fill("No document needs {} tokens, so that phase is planned with sequences of {}.",
                    {grouped(phase.stated_seq), grouped(phase.workload.seq)})
             : "";
}

std::string packing_requirement(Packing packing) {
  switch (packing) {
    case Packing::balanced:
      return "Balanced packing needs a data loader that deals each step's documents to the ranks "
             "by their work. No framework ships one.";
    case Packing::dynamic:
      return "Dynamic packing is --dynamic-context-parallel, which only Megatron's dev branch has "
             "(read at d48bd6be). Its scheduler's own time on the host is not counted.";
    case Packing::hybrid:
      return "Hybrid packing is Megatron's --hybrid-context-parallel, which gives each document "
             "a micro-batch of its own. Its scheduler's own time on the host is not counted.";
    default:
      return {};
  }
}

std::vector<std::string> pack_notes(const Job& job, const Phase& phase,
                                    const packing::PackingComparison& comparison,
                                    const packing::Draws& draws) {
  std::vector<std::string> notes{
      fill("Each strategy runs the same {}, of about {} each. workload.seed draws others.",
           {counted(draws.size(), "drawn step"),
            estimate(draws.documents_per_step()) + " documents"}),
      packing_requirement(Packing::balanced)};
  if (comparison.why_no_dynamic.empty()) {
    notes.push_back(packing_requirement(comparison[Packing::dynamic].workload.packing));
  }
  if (const std::string note = shorter_sequences_note(phase); !note.empty()) {
    notes.push_back(note);
  }
  if (draws.cut_documents > 0) {
    notes.push_back(fill("{}% of the documents are longer than a sequence, and are cut to it.",
                         {estimate(100 * draws.cut_documents / draws.documents)}));
  }
  if (packing::pads_micro_batches(job.training)) {
    notes.emplace_back(
        "Under CUDA graphs, or without a flash kernel, every micro-batch is padded to its whole "
        "size.");
  }
  if (!transformer::profile_of(job.training.framework).masks_documents_under_cp) {
    notes.push_back(
        fill("{} cannot mask documents under context parallelism, so there attention "
             "spans whole sequences.",
             {rules_of(job.training.framework).label}));
  }
  return notes;
}

}  // namespace shardshift::api
