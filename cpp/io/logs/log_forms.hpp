#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "io/logs/log_builder.hpp"

// A reader for each form of log. Each takes one line without its colours, and keeps no text.
// docs/reference/logs.md names the versions whose sources they follow.
namespace shardshift::logs {

struct LogLine {
  std::string_view text;
  bool may_be_cut = false;  // it is the last, and no line break ends it
};

LineUse read_megatron_line(const LogLine& line, LogBuilder& builder);
LineUse read_torchtitan_line(const LogLine& line, LogBuilder& builder);

// transformers' trainer_state.json. Python writes NaN in it, and a long run's is too large to
// parse whole, so it is read a member at a time.
struct TrainerStateReader {
  // Of the entry of `log_history` that is open; -1: absent.
  double step = -1;
  double runtime = -1;
  double samples_per_second = -1;
  bool is_summary = false;

  double global_step = -1;
  double eval_seconds = 0;  // since the last entry with a runtime
  double last_step = 0;
  double last_runtime = 0;
  bool session_ended = false;

  static bool starts(std::string_view text);
  // `member` is the text between two commas or braces.
  LineUse read_member(std::string_view member, LogBuilder& builder);
  LineUse end_object(LogBuilder& builder);
};

// A CSV of step against a metric, as Weights & Biases and TensorBoard export it.
struct MetricTableReader {
  int delimiter = ',';
  int step_column = 0;
  int clock_column = -1;
  std::vector<int> value_columns;  // one for each run; none where the clock gives the times
  double scale = 1;                // to seconds, or to work in a second
  bool is_rate = false;
  double last_step = -1;
  double last_clock = 0;

  // Whether the line is such a table's header. One with no metric that is understood is bad input.
  // TensorBoard names the metric only in the file's name. `metric` is the user's word for it.
  bool read_header(std::string_view line, std::string_view file_name, std::string_view metric,
                   RunLog& log);
  LineUse read_row(const LogLine& line, LogBuilder& builder);

 private:
  LineUse add_by_clock(Count step, double clock, LogBuilder& builder);
};

}  // namespace shardshift::logs
