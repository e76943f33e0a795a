// Weights & Biases heads a column "RUN - METRIC". TensorBoard writes "Wall time,Step,Value".
#include <algorithm>
#include <cmath>
#include <utility>

#include "base/ascii.hpp"
#include "base/input_error.hpp"
#include "base/text.hpp"
#include "io/logs/line_scan.hpp"
#include "io/logs/log_forms.hpp"
#include "io/tables/row_reader.hpp"
#include "io/tables/workload_tables.hpp"

namespace shardshift::logs {
namespace {

// In lower case, with one space for each run of other marks: "Step time (ms)" is "step time ms".
std::string metric_words(std::string_view heading) {
  std::string words = " ";
  for (const char letter : lower_case(heading)) {
    if (is_letter(letter) || is_digit(letter)) {
      words += letter;
    } else if (words.back() != ' ') {
      words += ' ';
    }
  }
  return words.back() == ' ' ? words : words + ' ';
}

// `phrases` has a | between any two.
bool has_phrase(std::string_view words, std::string_view phrases) {
  return std::ranges::any_of(split(phrases, '|'), [words](std::string_view phrase) {
    return words.contains(fill(" {} ", {phrase}));
  });
}

struct Metric {
  bool is_speed = false;
  WorkUnit unit = WorkUnit::step;
  bool is_rate = false;
  double scale = 1;
  std::string_view doubt;  // why a speed cannot be read; empty where it can
};

Metric metric_named(std::string_view name) {
  const std::string words = metric_words(name);
  const auto says = [&words](std::string_view phrases) { return has_phrase(words, phrases); };
  const auto rate_of = [](WorkUnit unit) {
    return Metric{.is_speed = true, .unit = unit, .is_rate = true};
  };
  if (says("eval|val|validation|test|min|max|vs")) {
    return {};
  }
  const bool per_gpu = says("gpu|device|rank|tgs");
  const bool per_second = says("s|sec|second|seconds");
  if (says("mfu|tflop|tflops|flops")) {
    return {.is_speed = true, .doubt = "each framework counts FLOPs in its own way"};
  }
  // torchtitan's tps is for one GPU.
  if (says("throughput tps|tgs") || (per_gpu && says("tps|wps"))) {
    return rate_of(WorkUnit::gpu_token);
  }
  if (says("tokens|token|tok") && per_second) {
    return rate_of(per_gpu ? WorkUnit::gpu_token : WorkUnit::token);
  }
  if (says("samples|sequences") && per_second && !per_gpu) {
    return rate_of(WorkUnit::sample);
  }
  if (says("steps per second|steps per sec|steps s|steps sec|step sec|it s|iter s|iters per sec") &&
      !says("per step|per iter|per it|time")) {
    return rate_of(WorkUnit::step);
  }
  if (says("iteration time|iter time|step time|step timing|time per step|time per iteration|"
           "end to end|s it|s step|per step|per iter|per iteration|step duration") &&
      !says("backward|forward|optimizer|tokens|samples|data")) {
    // Megatron's "iteration-time" and NeMo's "train_step_timing" are in seconds.
    const bool in_ms = says("ms|msec|millis|milliseconds");
    const bool has_unit = in_ms || per_second || says("secs|iteration time|step timing");
    return {.is_speed = true,
            .scale = in_ms ? 1e-3 : 1,
            .doubt = has_unit ? "" : "it could be in seconds or in milliseconds"};
  }
  if (says("tps|wps")) {
    return {.is_speed = true, .doubt = "it could be for one GPU or for all"};
  }
  if (says("throughput|speed")) {
    return {
        .is_speed = true,
        .doubt = "it could be tokens or samples a second, or as in Megatron TFLOP/s for each GPU"};
  }
  return {};
}

// The run's name, which may hold any word, is left out.
std::string_view metric_of_heading(std::string_view heading) {
  const std::size_t dash = heading.rfind(" - ");
  return dash == std::string_view::npos ? heading : heading.substr(dash + 3);
}

// TensorBoard saves "run-NAME-tag-METRIC.csv".
std::string_view metric_of_file(std::string_view path) {
  path.remove_prefix(path.find_last_of("/\\") + 1);
  return text_after(path, "-tag-").value_or(path);
}

// How well a heading names the optimizer's step. Under the Trainer, "Step" counts calls to log.
int step_rank(std::string_view heading) {
  const std::string words = metric_words(heading);
  const std::string_view bare = trimmed(words);
  if (heading.contains(" - ")) {
    return 0;
  }
  if (bare.ends_with("global step")) {
    return 2;
  }
  return has_word("step steps iteration iter", bare) || bare == "train step" ? 1 : 0;
}

bool is_clock(std::string_view heading) {
  const std::string words = metric_words(metric_of_heading(heading));
  return std::ranges::count(split(" wall time | walltime | timestamp | runtime | relative time "
                                  "process | relative time wall ",
                                  '|'),
                            words) > 0;
}

std::vector<std::string> cells_of(std::string_view line, int delimiter) {
  RowReader row(line, static_cast<char>(delimiter));
  std::vector<std::string> cells;
  if (row.next() && row.fault().empty()) {
    for (std::size_t place = 0; place < row.cells().size(); ++place) {
      cells.push_back(row.text(place));
    }
  }
  return cells;
}

[[noreturn]] void refuse_metric(std::string_view heading, std::string_view cause) {
  throw InputError(
      "log", fill("its column {} cannot give a step's time: {}. Head it with one of step_time_s, "
                  "step_time_ms, steps_per_second, samples_per_second, tokens_per_second or "
                  "tokens_per_second_per_gpu, whichever it holds",
                  {in_quotes(heading), cause}));
}

// A spreadsheet that separates cells with semicolons writes a decimal comma.
std::optional<double> cell_number(std::string cell, int delimiter) {
  const std::size_t comma = cell.rfind(',');
  const std::size_t point = cell.rfind('.');
  if (comma != std::string::npos && (point == std::string::npos || point < comma) &&
      (delimiter == ';' || point != std::string::npos || cell.size() - comma != 4 ||
       cell.starts_with("0,"))) {
    std::erase(cell, '.');
    std::ranges::replace(cell, ',', '.');
  }
  for (const std::string_view group : {" ", "'", "\xC2\xA0", "\xE2\x80\xAF"}) {
    for (std::size_t at = cell.find(group); at != std::string::npos; at = cell.find(group, at)) {
      cell.erase(at, group.size());
    }
  }
  if (cell.starts_with('.')) {
    cell.insert(0, "0");
  }
  std::string_view text = cell;
  const std::optional<double> number = take_number(text);
  return text.empty() ? number : std::nullopt;
}

}  // namespace

bool MetricTableReader::read_header(std::string_view line, std::string_view file_name,
                                    std::string_view metric, RunLog& log) {
  std::vector<std::string> headings;
  for (const unsigned char mark : {',', ';', '\t', '|'}) {
    if (std::vector<std::string> cells = cells_of(line, mark); cells.size() > headings.size()) {
      headings = std::move(cells);
      delimiter = mark;
    }
  }
  const auto step = std::ranges::max_element(headings, {}, step_rank);
  if (headings.size() < 2 || step_rank(*step) == 0 || table_kind(line) != TableKind::none) {
    return false;
  }
  step_column = static_cast<int>(step - headings.begin());
  clock_column = -1;
  value_columns.clear();
  bool is_export = false;
  std::pair<std::string, std::string_view> doubted;
  std::string chosen;
  for (int column = 0; std::cmp_less(column, headings.size()); ++column) {
    const std::string& heading = headings[column];
    const bool is_value = lower_case(heading) == "value";
    // A table of lengths or of runs has a step too.
    if (has_phrase(metric_words(metric_of_heading(heading)), "seq|seqlen|length|lengths|len")) {
      return false;
    }
    is_export = is_export || is_value || heading.contains(" - ");
    if (is_clock(heading)) {
      clock_column = clock_column < 0 ? column : clock_column;
      continue;
    }
    if (step_rank(metric_of_heading(heading)) > 0 || heading.ends_with("__MIN") ||
        heading.ends_with("__MAX")) {
      continue;
    }
    const std::string_view own = is_value ? metric_of_file(file_name) : metric_of_heading(heading);
    const Metric found = metric_named(metric.empty() ? own : metric);
    if (found.is_speed && found.doubt.empty() && (chosen.empty() || own == chosen)) {
      chosen = own;
      value_columns.push_back(column);
      scale = found.scale;
      is_rate = found.is_rate;
      log.unit = found.unit;
      log.metric = (metric.empty() ? own : metric).substr(0, max_argument_bytes / 32);
    } else if (doubted.first.empty() || (found.is_speed && doubted.second.empty())) {
      doubted = {metric.empty() ? heading : std::string(metric), found.doubt};
    }
  }
  if (!value_columns.empty()) {
    return true;
  }
  if (clock_column >= 0) {
    log.metric = headings[clock_column].substr(0, max_argument_bytes / 32);
    return true;
  }
  if (!is_export && doubted.second.empty()) {
    return false;
  }
  refuse_metric(doubted.first, doubted.second.empty() ? "it is no speed" : doubted.second);
}

// Whatever the metric, the clock's advance over the steps between two rows is their time.
LineUse MetricTableReader::add_by_clock(Count step, double clock, LogBuilder& builder) {
  const auto at = static_cast<double>(step);
  if (at == last_step) {
    return LineUse::duplicate;
  }
  const double steps = at - std::exchange(last_step, at);
  const double seconds = clock - std::exchange(last_clock, clock);
  if (steps < 0 && builder.readings > 0) {
    builder.restart();
  }
  return steps < 0 || steps > at ? LineUse::noted
                                 : builder.add({.step = step, .time = seconds / steps}, clock);
}

LineUse MetricTableReader::read_row(const LogLine& line, LogBuilder& builder) {
  const std::vector<std::string> cells = cells_of(line.text, delimiter);
  const auto cell = [&cells](int column) {
    return column >= 0 && std::cmp_less(column, cells.size()) ? cells[column] : "";
  };
  if (std::ranges::none_of(line.text, is_digit) || step_rank(cell(step_column)) > 0) {
    return LineUse::other;
  }
  const auto step = as_count(cell_number(cell(step_column), delimiter), max_step);
  const std::string stamp = cell(clock_column);
  double clock = cell_number(stamp, delimiter).value_or(clock_in(stamp));
  // As seconds since 1970 this would be past the year 5000, so it is milliseconds.
  clock /= clock > 1e11 ? 1000 : 1;
  if (!step || clock > max_clock ||
      (value_columns.empty() && clock == 0 && !stamp.starts_with('0'))) {
    return LineUse::unreadable;
  }
  if (value_columns.empty()) {
    return add_by_clock(*step, clock, builder);
  }
  std::string text;
  for (const int column : value_columns) {
    if (!text.empty() && !cell(column).empty()) {
      throw InputError(
          "log", fill("has several runs at step {}; export one run at a time", {grouped(*step)}));
    }
    text = text.empty() ? cell(column) : text;
  }
  if (text.empty()) {
    return line.may_be_cut ? LineUse::unreadable : LineUse::other;
  }
  const double value = scale * cell_number(text, delimiter).value_or(0);
  return value > 0 ? builder.add({.step = *step, .time = is_rate ? 1 / value : value}, clock)
                   : LineUse::unreadable;
}

}  // namespace shardshift::logs
