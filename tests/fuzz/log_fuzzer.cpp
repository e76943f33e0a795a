// A job's log, in any of its forms.
#include <numeric>

#include "api/logs/logged_job.hpp"
#include "fuzzing.hpp"
#include "io/logs/log_json.hpp"

namespace shardshift::fuzzing {

namespace {

void try_log(std::string_view text) {
  const RunLog log = read_log(text);
  const LineCounts& lines = log.lines;
  require(lines.readings + lines.duplicates + lines.unreadable + lines.other <= lines.total,
          "no line counts twice");
  require(std::accumulate(log.readings_by_kind.begin(), log.readings_by_kind.end(), Count{}) ==
              lines.readings,
          "each reading is of one kind");
  if (log.form == LogForm::none) {
    return;
  }
  const Json digest = to_json(log);
  try {
    read_log_digest(Field(digest));
    // The Trainer's state is told by its first piece.
    if (log.form != LogForm::trainer_state) {
      LogReader reader;
      reader.read(text.substr(0, text.size() / 2));
      reader = read_log_reader(Field(to_json(reader)));
      reader.read(text.substr(text.size() / 2));
      require(to_json(reader.log(true)).dump() == digest.dump(), "a log reads alike in pieces");
    }
  } catch (const InputError&) {
    require(false, "a digest and a reader's state can be read back");
  }
  // Joining a log to a job searches, which would leave the readers few runs.
  if (text.size() % 32 != 0) {
    return;
  }
  api::join_log(log, Field(Json()),
                Json::object({{"version", 1},
                              {"cluster", Json::object({{"gpus", 8}})},
                              {"baseline", "dp=8,tp=1,pp=1,cp=1,zero=1,micro_batch=1"}}));
}

}  // namespace

void try_input(std::string_view text) {
  unless_refused([&] { try_log(text); });
}

}  // namespace shardshift::fuzzing
