#pragma once

#include <string>
#include <string_view>

#include "domain/run_log.hpp"
#include "io/logs/log_forms.hpp"

namespace shardshift {

// Reads a training job's log in pieces that may end anywhere, and tells its form from its content.
// Its memory has a bound, and `log_json.hpp` saves and restores it between pieces.
struct LogReader {
  static constexpr std::size_t max_line_bytes = 64 << 10;

  std::string file_name;  // TensorBoard names a metric only there
  std::string metric;     // what a table's column holds, in the place of its heading

  logs::LogBuilder builder;
  logs::TrainerStateReader trainer;
  logs::MetricTableReader table;
  std::string rest;  // of a line that has not ended
  bool rest_too_long = false;
  Count line_number = 1;

  // A table with no metric that is understood is bad input in "log".
  void read(std::string_view text);
  // The file has been replaced or truncated, and what follows is from its start.
  void reopen();
  // All so far. With `at_end`, a last line that no line break ends is read too, if it is whole.
  [[nodiscard]] RunLog log(bool at_end) const;

 private:
  void take(std::string_view piece, char ending);
  logs::LineUse read_line(const logs::LogLine& line);
  void count(logs::LineUse use);
};

// The same for a whole text. Its form is `none` where it is no log.
RunLog read_log(std::string_view text, std::string_view file_name = {});

// Whether it is worth reading a whole text as a log. It is much quicker than doing so.
bool may_be_log(std::string_view text);

}  // namespace shardshift
