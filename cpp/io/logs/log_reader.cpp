#include "io/logs/log_reader.hpp"

#include <algorithm>
#include <utility>

#include "base/ascii.hpp"
#include "io/logs/line_scan.hpp"

namespace shardshift {
namespace {

using logs::LineUse;

// A table's header may stand under a title, and a Trainer's state names its history near the top.
constexpr Count max_lines_above_header = 20;
constexpr std::size_t sniffed_log_bytes = 4096;

bool ends_piece(char letter, bool is_json) {
  return letter == '\n' || letter == '\r' ||
         (is_json && (letter == ',' || letter == '{' || letter == '}'));
}

}  // namespace

void LogReader::count(LineUse use) {
  constexpr std::size_t max_listed = 5;
  LineCounts& lines = builder.log.lines;
  ++lines.total;
  lines.readings += use == LineUse::reading ? 1 : 0;
  lines.duplicates += use == LineUse::duplicate ? 1 : 0;
  lines.other += use == LineUse::other ? 1 : 0;
  lines.unreadable += use == LineUse::unreadable ? 1 : 0;
  if (use == LineUse::unreadable && lines.first_unreadable.size() < max_listed) {
    lines.first_unreadable.push_back(line_number);
  }
}

LineUse LogReader::read_line(const logs::LogLine& line) {
  RunLog& log = builder.log;
  if (log.form == LogForm::table) {
    return table.read_row(line, builder);
  }
  // A script or a recipe may quote a log in a comment.
  if (log.form == LogForm::none && line.text.starts_with('#')) {
    return LineUse::other;
  }
  using Reader = LineUse (*)(const logs::LogLine&, logs::LogBuilder&);
  constexpr std::pair<LogForm, Reader> readers[]{{LogForm::megatron, logs::read_megatron_line},
                                                 {LogForm::torchtitan, logs::read_torchtitan_line}};
  for (const auto& [form, read_form] : readers) {
    if (log.form != LogForm::none && log.form != form) {
      continue;
    }
    const LineUse use = read_form(line, builder);
    if (use == LineUse::reading || use == LineUse::noted) {
      log.form = form;
      log.unit = form == LogForm::torchtitan ? WorkUnit::gpu_token : WorkUnit::step;
    }
    if (use != LineUse::other) {
      return use;
    }
  }
  if (log.form != LogForm::none) {
    if (!line.text.contains("OutOfMemoryError") && !line.text.contains("CUDA out of memory")) {
      return LineUse::other;
    }
    builder.launch().out_of_memory = true;
    return LineUse::noted;
  }
  if (log.lines.total <= max_lines_above_header &&
      table.read_header(line.text, file_name, metric, log)) {
    log.form = LogForm::table;
    return LineUse::noted;
  }
  return LineUse::other;
}

// `ending` is 0 at the end of the log.
void LogReader::take(std::string_view piece, char ending) {
  std::string storage;
  if (std::exchange(rest_too_long, false)) {
    count(LineUse::unreadable);
  } else if (builder.log.form == LogForm::trainer_state) {
    if (piece.contains(':')) {
      count(ending == 0 ? LineUse::unreadable : trainer.read_member(piece, builder));
    }
    const LineUse use = ending == '}' ? trainer.end_object(builder) : LineUse::other;
    if (use == LineUse::reading || use == LineUse::unreadable) {
      --builder.log.lines.total;  // it is the line of its `train_runtime`
      count(use);
    }
  } else if (const std::string_view text = trimmed(logs::without_colours(piece, storage));
             !text.empty()) {
    count(read_line({.text = text, .may_be_cut = ending == 0}));
  }
  line_number += ending == '\n' ? 1 : 0;
}

void LogReader::read(std::string_view text) {
  if (builder.log.lines.total == 0 && trimmed(rest).empty() &&
      logs::TrainerStateReader::starts(text.substr(0, sniffed_log_bytes))) {
    builder.log.form = LogForm::trainer_state;
  }
  const bool is_json = builder.log.form == LogForm::trainer_state;
  while (!text.empty()) {
    const auto size = static_cast<std::size_t>(
        std::ranges::find_if(text, [is_json](char letter) { return ends_piece(letter, is_json); }) -
        text.begin());
    std::string_view piece = text.substr(0, size);
    rest_too_long = rest_too_long || rest.size() + size > max_line_bytes;
    if (rest_too_long) {
      rest.clear();
    } else if (!rest.empty() || size == text.size()) {
      piece = rest.append(piece);
    }
    if (size == text.size()) {
      return;
    }
    take(piece, text[size]);
    rest.clear();
    text.remove_prefix(size + 1);
  }
}

void LogReader::reopen() {
  // These are written whole each time, where a log goes on.
  if (builder.log.form != LogForm::megatron && builder.log.form != LogForm::torchtitan) {
    *this = {.file_name = std::move(file_name), .metric = std::move(metric)};
    return;
  }
  take(std::exchange(rest, {}), 0);
  line_number = 1;
}

RunLog LogReader::log(bool at_end) const {
  LogReader ended = *this;
  if (at_end) {
    ended.take(rest, 0);
  }
  ended.builder.finish();
  return std::move(ended.builder.log);
}

RunLog read_log(std::string_view text, std::string_view file_name) {
  LogReader reader{.file_name = std::string(file_name)};
  reader.read(text);
  return reader.log(true);
}

bool may_be_log(std::string_view text) {
  return text.contains("elapsed time per") || text.contains("-- arguments --") ||
         text.contains("tps:") || text.contains("wps:") || text.contains("device mesh with") ||
         read_log(text.substr(0, sniffed_log_bytes)).form != LogForm::none;
}

}  // namespace shardshift
