// Megatron keeps its place in the data, and on the learning rate's schedule, as a count of samples.
// It takes that count from the checkpoint whatever the length, and ends a run at iteration
// train_samples / global_batch_size whatever the batch was before. So a leg restates the whole run
// in its own samples and batches: --override-ckpt-iteration sets the iteration and, times the
// batch, the samples done, and --override-opt-param-scheduler moves the schedule to them.
#include <cmath>

#include "base/ascii.hpp"
#include "base/text.hpp"
#include "frameworks/megatron/flags.hpp"

namespace shardshift::megatron {
namespace {

void remove_flags(Launch& launch, std::string_view flags) {
  for (const std::string_view flag : split(flags, ' ')) {
    launch.remove.emplace_back(flag);
  }
}

// The count of validation samples is not restated, and the set that is built follows the run's.
bool may_run_out_of_validation(const LegInRun& place, Count run_samples) {
  double samples = 0;
  for (const Leg& leg : std::span(place.legs.data(), &place.leg + 1)) {
    samples += static_cast<double>(leg.steps()) * leg.layout.global_batch;
  }
  return samples > static_cast<double>(run_samples);
}

void take_over(Launch& launch, const LegInRun& place, Count run_samples) {
  const Leg& leg = place.leg;
  const Leg& previous = *place.previous();
  const Count done = place.batches_before();
  launch.first_start_args = {"--override-ckpt-iteration", std::to_string(done)};
  launch.add({"--override-opt-param-scheduler", "--exit-on-missing-checkpoint"});
  remove_flags(launch, "--finetune --no-load-optim --use-checkpoint-opt-param-scheduler");
  launch.checkpoint.push_back(
      fill("Give --load the folder that the launch before saved in after step {}, and --save a new "
           "one. Once that has a checkpoint, load from it and drop --override-ckpt-iteration.",
           {grouped(previous.last_step)}));
  if (done != previous.last_step) {
    launch.checkpoint.push_back(
        fill("Megatron counts the run in this launch's batches, so it calls these steps iterations "
             "{} to {}.",
             {grouped(done + 1), grouped(launch.last_saved_step)}));
  }
  if (previous.workload.seq != leg.workload.seq) {
    launch.checkpoint.emplace_back(
        "At a new length Megatron shuffles the data afresh, so from the same files some text comes "
        "again.");
  }
  if (may_run_out_of_validation(place, run_samples)) {
    launch.checkpoint.emplace_back(
        "Megatron carries over its count of validation samples, which may pass the end of the set "
        "at this length. --full-validation avoids that.");
  }
}

}  // namespace

void add_schedule(Launch& launch, const LegInRun& place) {
  const Leg& leg = place.leg;
  launch.add({"--ckpt-format", uses_fsdp(leg.layout) ? "fsdp_dtensor" : "torch_dist"});
  launch.last_saved_step = place.batches_before() + leg.steps();
  if (place.legs.size() == 1) {
    launch.add("--train-iters", leg.steps());
    remove_flags(launch,
                 "--train-samples --lr-decay-samples --lr-warmup-samples --lr-wsd-decay-samples");
    return;
  }
  if (leg.layout.zero == 1) {
    launch.add({"--dist-ckpt-optim-fully-reshardable"});
  }
  // Legs of one length build the same data set, and so go on through the same shuffle.
  const Count run_samples = saturated_count(std::ceil(place.run_tokens() / leg.sample_tokens()));
  launch.add("--train-samples", run_samples);
  launch.add("--lr-decay-samples", run_samples);
  remove_flags(launch,
               "--train-iters --lr-decay-iters --lr-warmup-iters --lr-warmup-samples "
               "--lr-wsd-decay-iters --no-save-optim");
  if (!place.is_last()) {
    launch.add("--exit-interval", launch.last_saved_step);
  }
  if (place.previous() != nullptr) {
    take_over(launch, place, run_samples);
  } else {
    launch.checkpoint.emplace_back(
        "Every launch lies on one schedule, in tokens. State the warm-up as --lr-warmup-fraction, "
        "which holds at any length. For WSD, give each launch --lr-wsd-decay-samples as the "
        "decay's "
        "tokens over its length.");
  }
}

}  // namespace shardshift::megatron
