#include "api/logs/import_log.hpp"

#include <algorithm>
#include <utility>

#include "api/commands.hpp"
#include "api/logs/log_text.hpp"
#include "api/logs/watch_json.hpp"
#include "api/request.hpp"
#include "base/ascii.hpp"
#include "base/text.hpp"
#include "domain/limits.hpp"
#include "io/import/imported_job.hpp"
#include "io/logs/log_json.hpp"
#include "io/scenario/scenario_json.hpp"

namespace shardshift::api {
namespace {

Json supplied_in(const Field& request) {
  Json supplied = Json::object();
  for (const std::string_view key : split("model accelerator gpus seq", ' ')) {
    if (request[key]) {
      supplied.set(key, request[key].copy());
    }
  }
  return supplied;
}

void append_texts(std::vector<std::string>& texts, const Field& list) {
  for (const Field& item : list.items(limits::json_values)) {
    texts.emplace_back(item.text());
  }
}

std::vector<std::string> answer_from(const Field& watched) {
  std::vector<std::string> answer;
  for (const Field& text : {watched["text"], watched["slowdown"]["text"],
                            watched["measured"]["text"], watched["needs"]}) {
    if (text && !text.text().empty()) {
      answer.emplace_back(text.text());
    }
  }
  return answer;
}

}  // namespace

std::optional<Json> import_with_log(const Field& request, const Host& host) {
  std::optional<RunLog> log = log_in(request["file"]);
  Json others = Json::array();
  for (const Field& entry : request["files"].items(limits::json_members)) {
    std::optional<RunLog> found = log_in(entry["file"]);
    if (found && log) {
      entry["file"].fail("is a second log; join the two in order, or import one at a time");
    }
    if (found) {
      log = std::move(found);
    } else {
      others.push(entry.copy());
    }
  }
  if (!log) {
    return std::nullopt;
  }
  std::optional<Json> scenario = scenario_if_given(request);
  std::vector<std::string> warnings;
  Json supplied = supplied_in(request);
  Json first;
  if (Field(others).size(limits::json_members) > 0) {
    Json rest = without_members(request, "model accelerator gpus seq").set("files", others);
    first = import_command(Field(rest), host);
    if (Field(first)["layout"] && !Field(supplied).keys().empty()) {
      first = import_command(Field(rest.merge(supplied)), host);
    }
    scenario = Field(first)["scenario"].copy();
    append_texts(warnings, Field(first)["warnings"]);
  }
  const bool has_script = static_cast<bool>(Field(first)["layout"]);
  const LoggedJob job = join_log(*std::move(log), Field(supplied), scenario);
  if (!job.states_job && job.log.readings_by_kind.front() == 0) {
    require_runs(job);
  }
  if (job.states_job) {
    warnings.clear();
  }
  warnings.append_range(job.warnings);
  Json watched = watch_json(job);
  const Json opening = Json::object({{"file", job.scenario}});
  Json report = import_command(Field(opening), host);
  const std::string model = job.states_job && !job.lacks_model
                                ? " " + model_summary(scenario_in(job.scenario).job.model)
                                : "";
  return report.merge(
      Json::object({{"kind", "log"},
                    {"summary", log_summary(job.log) + model},
                    {"warnings", warnings},
                    {"answer", answer_from(Field(watched))},
                    {"assumed", has_script && !job.states_job ? Field(first)["assumed"].copy()
                                                              : Json(job.report.assumed)},
                    {"layout", job.states_job ? job.report.layout : Json::object()},
                    {"log", to_json(job.log)},
                    {"watch", std::move(watched)}}));
}

std::optional<Json> calibrate_with_log(const Field& request, const Host& host) {
  std::optional<RunLog> log = log_in(request[request["log"] ? "log" : "table"]);
  if (!log) {
    if (request["log"]) {
      request["log"].fail("is no log in a form that is known");
    }
    return std::nullopt;
  }
  const Json none;
  const LoggedJob job = join_log(*std::move(log), Field(none), scenario_if_given(request));
  require_runs(job);
  const Json plain = Json::object({{"scenario", job.scenario}, {"phase", 0}});
  Json report = calibrate_command(Field(plain), host);
  std::vector<std::string> warnings{log_summary(job.log)};
  if (std::string needs = log_needs_text(job); !needs.empty()) {
    warnings.push_back(std::move(needs));
  }
  warnings.append_range(job.warnings);
  append_texts(warnings, Field(report)["warnings"]);
  return report.set("warnings", warnings);
}

}  // namespace shardshift::api
