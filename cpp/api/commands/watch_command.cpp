#include <utility>

#include "api/commands.hpp"
#include "api/logs/watch_json.hpp"
#include "api/request.hpp"
#include "io/logs/log_json.hpp"

namespace shardshift::api {

Json read_log_command(const Field& request, const Host& /*host*/) {
  request.allow_only({"text", "state", "file_name", "metric", "reopened", "at_end"});
  LogReader reader;
  if (const Field state = request["state"]) {
    const Json saved = Json::parse(state.text(), "state");
    reader = read_log_reader(Field(saved, "state"));
  }
  reader.file_name = request["file_name"] ? request["file_name"].text() : "";
  reader.metric = request["metric"] ? request["metric"].name() : "";
  bool reopened = false;
  bool at_end = false;
  request["reopened"].read(reopened);
  request["at_end"].read(at_end);
  if (reopened) {
    reader.reopen();
  }
  reader.read(request["text"].text());
  Json log = to_json(reader.log(at_end));
  return Json::object({{"log", std::move(log)}, {"state", to_json(std::move(reader)).dump()}});
}

Json watch_command(const Field& request, const Host& /*host*/) {
  request.allow_only({"scenario", "log"});
  std::optional<RunLog> log = log_in(request["log"]);
  if (!log || log->form == LogForm::none) {
    request["log"].fail(
        "is not a log of Megatron or torchtitan, a trainer_state.json, or a CSV of step against a "
        "metric");
  }
  const Json none;
  const LoggedJob job = join_log(*std::move(log), Field(none), scenario_if_given(request));
  return watch_json(job).set("scenario", job.scenario);
}

}  // namespace shardshift::api
