#pragma once

#include <algorithm>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "domain/job.hpp"
#include "domain/layout/layout.hpp"

namespace shardshift {

// One stretch of a run that is launched with one set of flags.
struct Leg {
  Workload workload;
  Layout layout;
  Count first_step = 1;  // counted from 1, through the whole run
  Count last_step = 1;
  Bytes spare_memory;          // on the fullest GPU
  Count tokens_per_rank = 0;   // where ranks regroup for each document
  double document_tokens = 0;  // their mean, where the samples are documents

  [[nodiscard]] Count steps() const { return last_step - first_step + 1; }
  [[nodiscard]] bool regroups() const { return tokens_per_rank > 0; }
  // Else they are sequences.
  [[nodiscard]] bool samples_are_documents() const {
    return workload.documents != nullptr &&
           (workload.packing == Packing::padded || workload.packing == Packing::dynamic);
  }
  [[nodiscard]] double sample_tokens() const {
    return document_tokens > 0 ? document_tokens : workload.seq;
  }
  [[nodiscard]] Count step_tokens() const {
    return static_cast<Count>(layout.global_batch * sample_tokens());
  }
};

// A leg in its run.
struct LegInRun {
  const Job& job;
  std::span<const Leg> legs;
  const Leg& leg;

  [[nodiscard]] const Leg* previous() const { return &leg == legs.data() ? nullptr : &leg - 1; }
  [[nodiscard]] bool is_last() const { return &leg == &legs.back(); }
  // The data before the leg, in its own batches. Each leg starts on a whole batch, so a change of
  // batch passes over less than one, and repeats nothing.
  [[nodiscard]] Count batches_before() const;
  // The tokens of data that the whole run covers, with those that it passes over.
  [[nodiscard]] double run_tokens() const;
  // Ranks fill each server in turn. Only a layout that the user stated ends part-way through one.
  [[nodiscard]] int gpus_per_server() const;
  [[nodiscard]] int servers() const { return (leg.layout.used_gpus() - 1) / gpus_per_server() + 1; }
  [[nodiscard]] int gpus_on_last_server() const {
    return leg.layout.used_gpus() - (servers() - 1) * gpus_per_server();
  }
  [[nodiscard]] bool ends_within_a_server() const {
    return gpus_on_last_server() < gpus_per_server();
  }
};

// A whole number of steps or samples, held to what a trainer's 64-bit counters can add up.
inline Count saturated_count(double whole) { return static_cast<Count>(std::min(whole, 1e18)); }

struct NamedText {
  std::string name;
  std::string text;
};

// A patch to the user's own script. It holds none of the user's text, so no name can become code.
struct Launch {
  std::vector<std::string> args;
  std::vector<std::string> remove;  // flags that would undo `args`
  std::vector<NamedText> env;
  std::vector<NamedText> files;
  std::vector<std::string> checkpoint;  // what the switch into this leg needs
  std::vector<std::string> warnings;
  // They take over from the leg before, and go once this one has saved a checkpoint of its own.
  std::vector<std::string> first_start_args;
  Count last_saved_step = 0;  // the leg's last step, as the framework numbers it

  void add(std::initializer_list<std::string_view> words);
  void add(std::string_view flag, Count value);
};

// An option of the training that a target cannot turn on.
struct UnmetOption {
  std::string_view field;
  std::string_view why;      // a clause
  std::string_view instead;  // what runs in its place; empty where that would train another model
};

// A target's part of the script that runs every leg. run_script.cpp has the variables.
struct RunScriptPart {
  std::string_view example;    // of the user's command
  std::string_view functions;  // saved_step and run_command, and hand_over where it needs one
  std::string_view conflicts;  // flags that would keep a leg from resuming
};

// A framework that a plan can be exported to.
struct Target {
  std::string_view name;
  Framework framework;
  std::string_view version;  // whose source the flags were checked against
  Launch (*write)(const LegInRun& place);
  std::string_view why_no_pipeline;  // empty where it can state one
  std::string_view missing_blocks;   // those that this version lacks, with spaces between
  // Changes the job's training to the nearest that the target can turn on.
  std::vector<UnmetOption> (*meet)(Job& job) = nullptr;
  RunScriptPart script;
};

extern const Target megatron_target;
extern const Target torchtitan_target;
extern const Target deepspeed_target;
extern const Target accelerate_target;

std::span<const Target* const> targets();

// The target's patch for a leg, with the warnings that hold for any target.
Launch write_launch(const Target& target, const LegInRun& place);

// The target's `meet`, once the FP8 recipe is one that the GPU has.
std::vector<UnmetOption> meet_options(const Target& target, Job& job);

// For a `meet`: notes each option as it puts another in its place.
struct OptionLog {
  std::vector<UnmetOption> unmet;

  template <typename Value>
  void replace(bool needed, Value& option, std::type_identity_t<Value> nearest, UnmetOption note) {
    if (needed && option != nearest) {
      option = nearest;
      unmet.push_back(note);
    }
  }
  void refuse(bool needed, std::string_view field, std::string_view why) {
    if (needed) {
      unmet.push_back({field, why, ""});
    }
  }
};

// PyTorch's FSDP has one switch for the weights and the optimizer.
void meet_fsdp_offload(OptionLog& log, Training& training);

// Whether tp's exchanges can run beside its GEMMs, which needs each rank to reach the others'
// memory.
bool overlaps_tp(const Job& job, const Layout& layout);

// Why the target cannot express a layout; empty where it can.
std::string why_inexpressible(const Target& target, Job job, int seq, const Layout& layout);

// A script to source: the environment, the size of the job, and the arguments as an array.
NamedText shell_file(const Launch& launch, const LegInRun& place);

// The word as a shell reads it. No word of a launch holds a single quote.
std::string shell_word(std::string_view word);

}  // namespace shardshift
