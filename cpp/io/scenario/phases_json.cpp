#include "io/scenario/phases_json.hpp"

#include <memory>
#include <utility>

#include "base/text.hpp"
#include "domain/length_sampler.hpp"
#include "domain/limits.hpp"
#include "io/scenario/documents_json.hpp"

namespace shardshift {
namespace {

// clang-format off
constexpr auto phase_rows = rows_of<Workload>({
    {"seq", kept_in<&Workload::seq>, required(whole_in(1, limits::seq)),
     {"Sequence length", "The tokens in a sequence.", "tokens"}},
    {"tokens", read_by_caller, number_in(1, limits::phase_tokens),
     {"Tokens", "The tokens to train. The least time wins.", "tokens"}},
    {"seconds", read_by_caller, number_in(1e-3, limits::phase_seconds),
     {"Duration", "The time to train for, in place of `tokens`. The most tokens win.", "s"}},
    {"gpus", kept_in<&Workload::gpus>, whole_in(1, limits::gpus),
     {"GPUs", "The GPUs in this phase.", "", "`cluster.gpus`"}},
    {"batch_tokens", kept_in<&Workload::batch_tokens>, whole_in(1, limits::batch_tokens),
     {"Global batch", "The batch in this phase.", "tokens", "`training.batch_tokens`"}},
    {"document_length", kept_in<&Workload::document_length>, whole_in(1, limits::seq),
     {"Document length", "The length of packed documents that are masked from each other.",
      "tokens", "one document to a sequence"}},
    {"documents", read_by_caller, either_of(documents_forms),
     {"Documents", "Documents of mixed length: a preset, or their lengths. A longer one than `seq` "
                   "is cut to it, and the batch counts real tokens.", "", "all of one length"}},
    {"packing", kept_in<&Workload::packing>, one_of(packing_names),
     {"Packing", "How `documents` become micro-batches."}},
});
// clang-format on

std::string_view unit_name(const Scenario& scenario) {
  return phase_unit_names[std::to_underlying(scenario.phase_unit)];
}

void set_default_phases(Scenario& scenario) {
  if (!capabilities_of(scenario.cost_model).real_job) {
    scenario.phase_unit = PhaseUnit::seconds;
    for (const int seq : {512, 1024, 2048, 4096, 8192, 16384}) {
      scenario.phases.push_back({scenario.workload_at(seq), seconds_per_hour});
    }
    return;
  }
  for (const auto& [seq, tokens] :
       {std::pair{4096, 2e11}, std::pair{8192, 1e11}, std::pair{32768, 4e10},
        std::pair{131072, 2e10}, std::pair{524288, 5e9}}) {
    scenario.phases.push_back({scenario.workload_at(seq), tokens});
  }
}

// Phases with equal documents share them, so that their workloads can be equal.
void add_documents(const Field& field, const Scenario& scenario, Phase& phase) {
  if (field["document_length"]) {
    field["document_length"].fail(
        "gives every document one length, so it cannot go with documents");
  }
  phase.documents = std::make_shared<Documents>(read_documents(field["documents"]));
  for (const Phase& earlier : scenario.phases) {
    if (earlier.documents && *earlier.documents == *phase.documents) {
      phase.documents = earlier.documents;
      break;
    }
  }
  phase.workload.documents = phase.documents.get();
  phase.stated_seq = phase.workload.seq;
  phase.workload.seq = planned_seq(*phase.documents, phase.stated_seq);
}

Phase read_phase(const Field& field, const Scenario& scenario) {
  const Workload workload = phase_fields.read_members(field, scenario.workload_at(0));
  const std::string_view unit = unit_name(scenario);
  if (const Field other = field[scenario.phase_unit == PhaseUnit::tokens ? "seconds" : "tokens"]) {
    other.fail(
        fill("the phases must be all in tokens or all in seconds, and the first is in {}", {unit}));
  }
  Phase phase{workload, phase_fields[unit].values.number(field[unit])};
  if (field["documents"]) {
    add_documents(field, scenario, phase);
  } else {
    phase.workload.packing = Packing::best;
  }
  return phase;
}

}  // namespace

constexpr FieldTable<Workload> phase_fields{"Phase", phase_rows};

void read_phases(const Field& field, Scenario& scenario) {
  if (!field) {
    set_default_phases(scenario);
    return;
  }
  for (const Field& phase : field.items(limits::phases)) {
    phase_fields.refuse_unknown(phase);
    if (scenario.phases.empty() && phase["seconds"] && !phase["tokens"]) {
      scenario.phase_unit = PhaseUnit::seconds;
    }
    scenario.phases.push_back(read_phase(phase, scenario));
  }
  if (scenario.phases.empty()) {
    field.fail("needs at least one phase");
  }
}

Json phases_json(const Scenario& scenario) {
  return Json::array(scenario.phases, [&](const Phase& phase) {
    Json entry = Json::object({{"seq", phase.workload.seq}, {unit_name(scenario), phase.amount}});
    entry.merge(phase_fields.write_changes(phase.workload, scenario.workload_at(0)));
    if (phase.workload.documents != nullptr) {
      // A remedy may have shortened the sequences since they were read.
      if (phase.stated_seq > phase.workload.seq &&
          planned_seq(*phase.workload.documents, phase.stated_seq) == phase.workload.seq) {
        entry.set("seq", phase.stated_seq);
      }
      entry.set("documents", to_json(*phase.workload.documents));
    }
    return entry;
  });
}

}  // namespace shardshift
