#include "api/live/state_file.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <vector>

#include "base/input_error.hpp"
#include "base/text.hpp"
#include "control/controller/controller.hpp"
#include "domain/limits.hpp"
#include "io/layout_json.hpp"
#include "io/scenario/scenario_json.hpp"

namespace shardshift::api {
namespace {

constexpr std::string_view format_key = "shardshift_controller_state";
constexpr auto identity_keys =
    std::to_array<std::string_view>({"cost_model", "model", "cluster", "training", "teaching"});
constexpr double largest = std::numeric_limits<double>::max();
constexpr double max_log_time = 100;

// FNV-1a, cut to what a JSON number holds exactly. It finds damage, and is no seal.
Count checksum_of(std::string_view text) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const char byte : text) {
    hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
  }
  return static_cast<Count>((hash ^ (hash >> 48)) & 0xffff'ffff'ffff);
}

// Only the axes that are off their default, so that a new axis leaves old files valid.
Json saved_layout(const Layout& layout) {
  Json json = Json::object();
  for (const AxisRow& row : axis_table) {
    if (row.value_in(layout) != row.default_value()) {
      json.set(row.name, axis_value_json(row.value_in(layout), row.values));
    }
  }
  const StageSplit& split = layout.split;
  std::vector<Count> numbers{split.layers, split.first, split.last};
  numbers.insert(numbers.end(), split.starts.begin(), split.starts.end());
  while (!numbers.empty() && numbers.back() == 0) {
    numbers.pop_back();
  }
  json.set("split", numbers);
  return json;
}

Layout restored_layout(const Field& saved) {
  Layout layout;
  for (const AxisRow& row : axis_table) {
    if (const Field value = saved[row.name]) {
      row.member.set(layout, read_axis_value(value, row.values));
    }
  }
  StageSplit& split = layout.split;
  const std::array ends{&split.layers, &split.first, &split.last};
  const std::vector<Field> numbers =
      saved["split"].items(static_cast<int>(ends.size() + split.starts.size()));
  for (std::size_t at = 0; at < numbers.size(); ++at) {
    if (at < ends.size()) {
      *ends[at] = numbers[at].integer(0, limits::layers);
    } else {
      split.starts[at - ends.size()] = static_cast<std::uint32_t>(
          numbers[at].count(0, std::numeric_limits<std::uint32_t>::max()));
    }
  }
  return layout;
}

Workload with_documents_of(const Phase& phase, const Workload& workload) {
  Workload made = phase.workload;
  made.seq = workload.seq;
  made.gpus = workload.gpus;
  made.batch_tokens = workload.batch_tokens;
  return made;
}

Json saved_trial(const Trial& trial, const Scenario& scenario) {
  const Workload& workload = trial.workload;
  const auto phase = std::ranges::find_if(scenario.phases, [&](const Phase& each) {
    return with_documents_of(each, workload) == workload;
  });
  return Json::object(
      {{"layout", saved_layout(trial.layout)},
       {"seq", workload.seq},
       {"gpus", workload.gpus},
       {"batch_tokens", workload.batch_tokens},
       {"documents_of",
        phase == scenario.phases.end() ? 0 : static_cast<int>(phase - scenario.phases.begin())}});
}

Trial restored_trial(const Field& saved, const Scenario& scenario) {
  const std::size_t phase = std::min<std::size_t>(saved["documents_of"].integer(0, limits::phases),
                                                  scenario.phases.size() - 1);
  return {restored_layout(saved["layout"]),
          with_documents_of(scenario.phases[phase], {.seq = saved["seq"].integer(1, limits::seq),
                                                     .gpus = saved["gpus"].integer(1, limits::gpus),
                                                     .batch_tokens = saved["batch_tokens"].count(
                                                         1, limits::batch_tokens)})};
}

Json saved_steps(const StepRecord& record, const Scenario& scenario) {
  const auto reading_json = [&](const Reading& reading) {
    Json json = saved_trial(reading.trial, scenario);
    json.set("log_time", reading.log_time).set("lines", reading.lines);
    return json;
  };
  const auto outlier_json = [&](const Outlier& outlier) {
    Json json = saved_trial(outlier.trial, scenario);
    json.set("log_time", outlier.log_time).set("steps", outlier.steps).set("slow", outlier.is_slow);
    return json;
  };
  return Json::object({{"readings", Json::array(record.readings, reading_json)},
                       {"outliers", Json::array(record.outliers, outlier_json)},
                       {"noise", record.noise},
                       {"warm_up_steps", record.warm_up_steps},
                       {"believed", Json::array(record.believed, reading_json)},
                       {"believed_noise", record.believed_noise},
                       {"unbelieved", record.unbelieved},
                       {"patience", record.patience}});
}

StepRecord restored_steps(const Field& saved, const Scenario& scenario) {
  const auto readings = [&](const Field& list) {
    std::vector<Reading> all;
    for (const Field& item : list.items(StepRecord::max_readings)) {
      all.push_back({restored_trial(item, scenario),
                     item["log_time"].number(-max_log_time, max_log_time),
                     item["lines"].number(1, 1e6)});
    }
    return all;
  };
  StepRecord record{.readings = readings(saved["readings"]),
                    .noise = saved["noise"].number(0, largest),
                    .warm_up_steps = saved["warm_up_steps"].number(0, largest),
                    .believed = readings(saved["believed"]),
                    .believed_noise = saved["believed_noise"].number(0, largest),
                    .unbelieved = saved["unbelieved"].integer(0, 1 << 20),
                    .patience = saved["patience"].integer(1, 1 << 20)};
  for (const Field& item : saved["outliers"].items(StepRecord::max_outliers)) {
    record.outliers.push_back({restored_trial(item, scenario),
                               item["log_time"].number(-max_log_time, max_log_time),
                               item["steps"].number(1, largest), item["slow"].flag()});
  }
  return record;
}

ControllerState restored_state(const Field& saved, const Scenario& scenario) {
  ControllerState state{.is_stopped = saved["stopped"].flag(),
                        .is_users_own = saved["users_own"].flag(),
                        .is_measured = saved["measured"].flag(),
                        .has_checkpoints = saved["has_checkpoints"].flag(),
                        .time_on_workload = {saved["seconds_on_workload"].number(0, largest)},
                        .earlier_seq = saved["earlier_seq"].integer(0, limits::seq),
                        .phase = saved["phase"].integer(0, limits::phases),
                        .phase_done = saved["phase_done"].number(0, largest),
                        .tokens_per_s = saved["tokens_per_s"].number(0, largest),
                        .steps = restored_steps(saved["steps"], scenario)};
  if (saved["held"]) {
    state.held = restored_trial(saved["held"], scenario);
  }
  if (saved["failed_at_bytes"]) {
    state.failed_at = Bytes{saved["failed_at_bytes"].number(0, largest)};
  }
  for (const Field& stay : saved["stay_seconds"].items(ControllerState::max_stays)) {
    state.stays.push_back({stay.number(0, largest)});
  }
  for (const Field& item : saved["watched"].items(Controller::max_candidates)) {
    state.watched.push_back({restored_layout(item["sharding"]),
                             item["tokens_per_s"].number(0, largest),
                             {item["gain_seconds"].number(0, largest)}});
  }
  return state;
}

// "8k" and 8192 are the same, as are a default and its value.
void check_same_job(const Json& saved, const Json& present) {
  if (saved.dump() == present.dump()) {
    return;
  }
  const auto resolved = [](const Json& identity) {
    return resolved_json(read_scenario(Field(identity)), Field(identity));
  };
  std::string_view differing = "job";
  try {
    const Json before = resolved(saved);
    const Json now = resolved(present);
    differing = "";
    for (const std::string_view key : identity_keys) {
      const Field was = Field(before)[key];
      const Field is = Field(now)[key];
      if (was && is ? was.copy().dump() != is.copy().dump() : was || is) {
        differing = key;
        break;
      }
    }
  } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): the error below says enough
  }
  if (differing.empty()) {
    return;
  }
  throw InputError("state", fill("was saved for a scenario with another {}; give that scenario, or "
                                 "start a new state",
                                 {differing}));
}

[[noreturn]] void fail_as_damaged(std::string_view how) {
  throw InputError("state", fill("is damaged ({}); restore a copy, or start a new state", {how}));
}

}  // namespace

Json job_identity(const Field& given_scenario) {
  Json identity = Json::object({{"version", scenario_version}});
  for (const std::string_view key : identity_keys) {
    if (const Field part = given_scenario[key]) {
      identity.set(key, part.copy());
    }
  }
  return identity;
}

std::string write_controller_state(const ControllerState& state, const Scenario& scenario,
                                   const Json& identity) {
  Json saved = Json::object({
      {format_key, controller_state_version},
      {"job", identity},
      {"held", state.held ? saved_trial(*state.held, scenario) : Json()},
      {"stopped", state.is_stopped},
      {"users_own", state.is_users_own},
      {"measured", state.is_measured},
      {"has_checkpoints", state.has_checkpoints},
      {"failed_at_bytes", state.failed_at},
      {"seconds_on_workload", state.time_on_workload},
      {"stay_seconds", state.stays},
      {"earlier_seq", state.earlier_seq},
      {"phase", state.phase},
      {"phase_done", state.phase_done},
      {"tokens_per_s", state.tokens_per_s},
      {"watched", Json::array(state.watched,
                              [](const WatchedSharding& watched) {
                                return Json::object({{"sharding", saved_layout(watched.sharding)},
                                                     {"tokens_per_s", watched.tokens_per_s},
                                                     {"gain_seconds", watched.accumulated_gain}});
                              })},
      {"steps", saved_steps(state.steps, scenario)},
  });
  return saved.set("checksum", checksum_of(saved.dump())).dump();
}

ControllerState read_controller_state(std::string_view text, const Scenario& scenario,
                                      const Json& identity) {
  Json document;
  try {
    document = Json::parse(text, "state");
  } catch (const InputError& error) {
    fail_as_damaged(text.empty() ? "it is empty" : "it " + error.cause());
  }
  const Field saved(document, "state");
  if (!saved.is_object() || !saved[format_key].is_number()) {
    saved.fail("is not a controller's state");
  }
  if (const double version = saved[format_key].number(-largest, largest);
      version != controller_state_version) {
    saved.fail(fill("is of version {}, and this Shardshift reads version {}",
                    {rounded(version), grouped(controller_state_version)}));
  }
  Json content = document;
  if (!saved["checksum"].is_number() ||
      saved["checksum"].number(-largest, largest) !=
          static_cast<double>(checksum_of(content.erase("checksum").dump()))) {
    fail_as_damaged("its checksum does not match");
  }
  check_same_job(saved["job"].copy(), identity);
  return restored_state(saved, scenario);
}

}  // namespace shardshift::api
