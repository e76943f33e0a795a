// A target's functions see these variables, and so does the user's command:
//   LAUNCH      the launch, counted from 1
//   LAYOUT_DIR  its files
//   SAVE_DIR    its checkpoints. Each launch has its own, which is how a second run knows its place
//   LOAD_DIR    the checkpoints to go on from, and LOAD_STEP their last; both empty at the start
//   RESUMING    1 where those are the launch's own
#include "frameworks/run_script.hpp"

#include <algorithm>
#include <set>

#include "base/text.hpp"

namespace shardshift {
namespace {

constexpr std::string_view shell_header = R"(#!/usr/bin/env bash
# Runs the {} of this plan in turn, around your own command:
#
#   bash run.sh {}
#
# On several nodes, run it on each, with NODE_RANK and MASTER_ADDR set and RUN_DIR shared.
)";

constexpr std::string_view slurm_header = R"(#!/usr/bin/env bash
#SBATCH --nodes={}
#SBATCH --ntasks-per-node=1
#SBATCH --gpus-per-node={}
#SBATCH --exclusive
#
# Runs the {} of this plan in turn, around your own command:
#
#   sbatch --time=24:00:00 run.sbatch {}
#
)";

constexpr std::string_view settings =
    R"sh(# It stops at a failure. Run it again, and it goes on from the last checkpoint.
# Files and checkpoints go in RUN_DIR. DRY_RUN=1 prints each command and runs none.
set -eo pipefail
shopt -s nullglob

RUN_DIR=${RUN_DIR:-shardshift-run}
LAUNCHES={}
# For each launch, from 1.
NODES=(- {})
LAST_STEP=(- {})
SEQ_LENGTHS=(- {})
# Flags of yours that would undo a launch's own.
CONFLICTS='{} '

)sh";

constexpr std::string_view shared_functions = R"sh(
fail() {
  echo "run: $*" >&2
  exit "${status:-1}"
}

# Nodes may write the same file at once.
put() {
  mkdir -p "$RUN_DIR/${1%/*}"
  cat > "$RUN_DIR/$1.$HOSTNAME.$$"
  mv -f "$RUN_DIR/$1.$HOSTNAME.$$" "$RUN_DIR/$1"
}

# The last step N among folders named NAME-N, each given by a file that marks it as whole.
last_marked() {
  local mark last=0
  for mark in "$@"; do
    mark=${mark%/*} mark=${mark##*-}
    if [ "$mark" -gt "$last" ]; then last=$mark; fi
  done
  echo "$last"
}

checkpoints() { echo "$RUN_DIR/launch-$1/checkpoints"; }
finished() { [ "$(saved_step "$(checkpoints "$1")")" -ge "${LAST_STEP[$1]}" ]; }

# torchrun takes its defaults from the PET_ variables.
start_node() {
  source "$LAYOUT_DIR/layout.sh"
  export NNODES GPUS_PER_NODE NODE_RANK MASTER_ADDR MASTER_PORT
  export PET_NNODES=$NNODES PET_NPROC_PER_NODE=$GPUS_PER_NODE PET_NODE_RANK=$NODE_RANK
  export PET_MASTER_ADDR=$MASTER_ADDR PET_MASTER_PORT=$MASTER_PORT
  export PYTHONPATH=$LAYOUT_DIR${PYTHONPATH:+:$PYTHONPATH}
  run_command "$@"
}

run() {
  if [ -z "$DRY_RUN" ]; then exec "$@"; fi
  printf '%q ' "$@"
  echo
}
)sh";

constexpr std::string_view shell_nodes = R"sh(
# Only node 0 starts every launch, so the others follow the checkpoints, or its word that it stopped.
prepare_nodes() {
  if [ -z "$DRY_RUN" ] && [ {} -gt 1 ] && { [ -z "$NODE_RANK" ] || [ -z "$MASTER_ADDR" ]; }; then
    fail 'this plan needs {}: run this on each, with NODE_RANK and MASTER_ADDR set'
  fi
  NODE_RANK=${NODE_RANK:-0} MASTER_ADDR=${MASTER_ADDR:-localhost}
  last_stop=$(cat "$RUN_DIR/stopped" 2> /dev/null || true)
  if [ "$NODE_RANK" -eq 0 ]; then
    trap '[ $? -eq 0 ] || echo "$(date) $$" > "$RUN_DIR/stopped"' EXIT
  fi
}

wait_for() {
  until "$@"; do
    [ "$(cat "$RUN_DIR/stopped" 2> /dev/null)" = "$last_stop" ] || fail 'node 0 has stopped'
    sleep "${POLL_SECONDS:-5}"
  done
}

start_nodes() {
  if [ "$NODE_RANK" -lt "${NODES[LAUNCH]}" ]; then (start_node "$@") || return; fi
  if [ "$NODE_RANK" -gt 0 ]; then wait_for finished "$LAUNCH"; fi
}
)sh";

constexpr std::string_view slurm_nodes = R"sh(
prepare_nodes() {
  NODE_RANK=0
  if [ -n "$DRY_RUN" ]; then MASTER_ADDR=localhost && return; fi
  [ -n "$SLURM_JOB_NODELIST" ] || fail 'start this with sbatch'
  hosts=($(scontrol show hostnames "$SLURM_JOB_NODELIST"))
  MASTER_ADDR=${hosts[0]}
  export MASTER_ADDR MASTER_PORT
}

start_nodes() {
  local nodes=${NODES[LAUNCH]}
  [ "${#hosts[@]}" -ge "$nodes" ] || fail "launch $LAUNCH needs $nodes nodes, and has ${#hosts[@]}"
  srun --nodes="$nodes" --ntasks="$nodes" --nodelist="$(IFS=,; echo "${hosts[*]:0:nodes}")" \
    --cpus-per-task="${SLURM_CPUS_PER_TASK:-${SLURM_CPUS_ON_NODE:-1}}" \
    --kill-on-bad-exit=1 --export=ALL \
    bash -c "$(declare -f run run_command start_node)"'
      NODE_RANK=$SLURM_PROCID; start_node "$@"' bash "$@"
}
)sh";

constexpr std::string_view main_loop = R"sh(
unset status
[ $# -gt 0 ] || status=2 fail 'give your own command, such as: {}'
for word in "$@"; do
  if [[ $word == --* && $word != *' '* && $CONFLICTS == *" ${word%%=*} "* ]]; then
    conflicts_found+=" ${word%%=*}"
  fi
done
[ -z "$conflicts_found" ] || status=2 fail "the plan sets these, so take them out:$conflicts_found"

mkdir -p "$RUN_DIR"
RUN_DIR=$(CDPATH= cd -- "$RUN_DIR" && pwd)
MASTER_PORT=${MASTER_PORT:-29500}
prepare_nodes
write_files

# Earlier launches' checkpoints may have been cleared away.
first=$LAUNCHES
while [ "$first" -gt 1 ] && [ "$(saved_step "$(checkpoints "$first")")" -eq 0 ]; do
  first=$((first - 1))
done

for ((LAUNCH = first; LAUNCH <= LAUNCHES; LAUNCH++)); do
  if finished "$LAUNCH"; then continue; fi
  LAYOUT_DIR=$RUN_DIR/launch-$LAUNCH SAVE_DIR=$(checkpoints "$LAUNCH")
  SEQ_LENGTH=${SEQ_LENGTHS[LAUNCH]} RESUMING= LOAD_DIR= LOAD_STEP=
  if saved=$(saved_step "$SAVE_DIR") && [ "$saved" -gt 0 ]; then
    RESUMING=1 LOAD_DIR=$SAVE_DIR LOAD_STEP=$saved
  elif [ "$LAUNCH" -gt 1 ]; then
    LOAD_DIR=$(checkpoints $((LAUNCH - 1))) LOAD_STEP=${LAST_STEP[LAUNCH - 1]}
  fi
  export LAUNCH LAYOUT_DIR SAVE_DIR SEQ_LENGTH RESUMING LOAD_DIR LOAD_STEP
  echo "run: launch $LAUNCH of $LAUNCHES, at $SEQ_LENGTH tokens" >&2
  if [ -n "$DRY_RUN" ]; then (start_node "$@") && continue; fi
  if declare -F hand_over > /dev/null; then hand_over; fi
  start_nodes "$@" || status=$? fail "launch $LAUNCH failed. Run this again to resume it"
  finished "$LAUNCH" || fail "launch $LAUNCH ended with no checkpoint of its last step," \
    "${LAST_STEP[LAUNCH]}, in $SAVE_DIR. Run this again to go on"
done
[ -n "$DRY_RUN" ] || echo "run: every launch is done. The last checkpoint is in $(checkpoints "$LAUNCHES")" >&2
)sh";

template <typename Item, typename Figure>
std::string figures_of(std::span<const Item> items, Figure figure) {
  std::string text;
  for (const Item& item : items) {
    text.append(text.empty() ? "" : " ").append(std::to_string(figure(item)));
  }
  return text;
}

std::string conflicts_of(const Target& target, std::span<const Launch> launches) {
  std::set<std::string_view> flags;
  for (const Launch& launch : launches) {
    flags.insert(launch.remove.begin(), launch.remove.end());
  }
  std::string text;
  for (const std::string_view flag : flags) {
    text.append(" ").append(flag);
  }
  return text.append(" ").append(target.script.conflicts);
}

std::string file_writer(std::span<const Launch> launches) {
  std::string text = "write_files() {\n";
  int number = 0;
  for (const Launch& launch : launches) {
    ++number;
    for (const NamedText& file : launch.files) {
      text += fill("put launch-{}/{} << 'END_OF_FILE'\n{}END_OF_FILE\n",
                   {std::to_string(number), file.name, file.text});
    }
  }
  return text + "}\n\n";
}

}  // namespace

std::vector<NamedText> run_scripts(const Target& target, const Job& job, std::span<const Leg> legs,
                                   std::span<const Launch> launches) {
  int max_servers = 1;
  int max_gpus = 1;
  for (const Leg& leg : legs) {
    const LegInRun place{job, legs, leg};
    max_servers = std::max(max_servers, place.servers());
    max_gpus = std::max(max_gpus, place.gpus_per_server());
  }
  const std::string count = counted(std::ssize(legs), "launch", "launches");
  const std::string servers = std::to_string(max_servers);
  const std::string_view example = target.script.example;
  const std::string body =
      fill(settings,
           {std::to_string(legs.size()),
            figures_of(legs, [&](const Leg& leg) { return LegInRun{job, legs, leg}.servers(); }),
            figures_of(launches, [](const Launch& launch) { return launch.last_saved_step; }),
            figures_of(legs, [](const Leg& leg) { return leg.workload.seq; }),
            conflicts_of(target, launches)}) +
      file_writer(launches) + std::string(target.script.functions) + std::string(shared_functions);
  const std::string loop = fill(main_loop, {example});
  return {{"run.sh", fill(shell_header, {count, example}) + body +
                         fill(shell_nodes, {servers, counted(max_servers, "node")}) + loop},
          {"run.sbatch", fill(slurm_header, {servers, std::to_string(max_gpus), count, example}) +
                             body + std::string(slurm_nodes) + loop}};
}

}  // namespace shardshift
