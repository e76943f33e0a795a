// Each struct lists its members once, in a `members` function that both writes and reads.
#include "io/logs/log_json.hpp"

#include <algorithm>
#include <span>
#include <type_traits>
#include <utility>

#include "base/rounding.hpp"
#include "domain/limits.hpp"

namespace shardshift::logs {
namespace {

constexpr int digest_version = 1;
constexpr double any_count = 1e15;
constexpr double any_step = max_step;
constexpr double any_launch = 1e9;
constexpr double any_batch = limits::batch_tokens;
constexpr int max_arguments = 256;

struct Bounds {
  double min = 0;
  double max = any_count;  // of a number, or of a text's bytes
};
constexpr Bounds any_time{min_time, max_time};
constexpr Bounds any_text{0, max_argument_bytes};
constexpr Bounds or_absent{-1, any_count};

void members(auto& each, SteadyStretch& stretch) {
  each("first_step", stretch.first_step, {0, any_step});
  each("last_step", stretch.last_step, {0, any_step});
  each("global_batch", stretch.global_batch, {0, any_batch});
  each("readings", stretch.readings);
  each("steps", stretch.steps);
  each("time", stretch.time, {0, max_time});
}

void members(auto& each, LoggedArgument& argument) {
  each("name", argument.name, any_text);
  each("value", argument.value, any_text);
}

void members(auto& each, LoggedLaunch& launch) {
  each("number", launch.number, {1, any_launch});
  each.list("arguments", launch.arguments, max_arguments);
  each("device", launch.device, any_text);
  each("last_step", launch.last_step, {0, any_step});
  each("total_steps", launch.total_steps, {0, any_step});
  each("global_batch", launch.global_batch, {0, any_batch});
  each("peak_memory_bytes", launch.peak_memory.value, {0, gib(1e6).value});
  each.choice("memory_kind", launch.memory_kind, memory_kind_names);
  each("out_of_memory", launch.out_of_memory);
  each("gap_seconds", launch.gap.value, {0, max_time});
  each("gap_steps", launch.gap_steps, {0, any_step});
  each.list("stretches", launch.stretches, RunLog::max_stretches);
}

void members(auto& each, LogPoint& point) {
  each("launch", point.launch, {1, any_launch});
  each("step", point.step, {0, any_step});
  each("global_batch", point.global_batch, {0, any_batch});
  each("time", point.time, any_time);
  each.choice("kind", point.kind, reading_kind_names);
}

void members(auto& each, LineCounts& lines) {
  each("total", lines.total);
  each("readings", lines.readings);
  each("duplicates", lines.duplicates);
  each("unreadable", lines.unreadable);
  each("other", lines.other);
  each.list("first_unreadable", lines.first_unreadable, 16);
}

void members(auto& each, RunLog& log) {
  each.choice("form", log.form, log_form_names);
  each.choice("unit", log.unit, work_unit_names);
  each("metric", log.metric, any_text);
  each("includes_pauses", log.includes_pauses);
  each("lines", log.lines);
  for (std::size_t kind = 0; kind < reading_kind_names.size(); ++kind) {
    each(reading_kind_names[kind], log.readings_by_kind[kind]);
  }
  each.list("launches", log.launches, RunLog::max_launches);
  each.list("steady_points", log.steady_points, RunLog::max_steady_points);
  each.list("other_points", log.other_points, RunLog::max_other_points);
}

void members(auto& each, Reading& reading) {
  each("step", reading.step, {0, any_step});
  each("steps", reading.steps, {0, any_step});
  each("global_batch", reading.global_batch, {0, any_batch});
  each("time", reading.time, {0, max_time});
}

void members(auto& each, SteadySteps& steady) {
  each.list("window", steady.window, SteadySteps::window_size - 1);
  each("stretch", steady.stretch);
  each("opening_time", steady.opening_time, {0, max_time});
  each("scatter", steady.scatter, {0, 1});
  each("steady_stride", steady.points.steady_stride, {1, any_count});
  each("in_last_point", steady.points.in_last_point);
  each("other_stride", steady.points.other_stride, {1, any_count});
  each("others_seen", steady.points.others_seen);
}

void members(auto& each, LogBuilder& builder) {
  each("log", builder.log);
  each("steady", builder.steady);
  each("readings", builder.readings);
  each("has_header", builder.has_header);
  each("start_step", builder.start_step, or_absent);
  each("interval", builder.interval);
  each("first", builder.first);
  each("start_clock", builder.start_clock);
  each.choice("pause", builder.pause, reading_kind_names);
  each("pauses_in_a_row", builder.pauses_in_a_row, {0, 100});
  each("last_clock", builder.last_clock);
}

void members(auto& each, TrainerStateReader& trainer) {
  each("step", trainer.step, {-1, any_step});
  each("runtime", trainer.runtime, or_absent);
  each("samples_per_second", trainer.samples_per_second, or_absent);
  each("is_summary", trainer.is_summary);
  each("global_step", trainer.global_step, {-1, any_step});
  each("eval_seconds", trainer.eval_seconds);
  each("last_step", trainer.last_step, {0, any_step});
  each("last_runtime", trainer.last_runtime);
  each("session_ended", trainer.session_ended);
}

void members(auto& each, MetricTableReader& table) {
  each("delimiter", table.delimiter, {1, 127});
  each("step_column", table.step_column, {0, LogReader::max_line_bytes});
  each("clock_column", table.clock_column, {-1, LogReader::max_line_bytes});
  each.list("value_columns", table.value_columns, LogReader::max_line_bytes);
  each("scale", table.scale);
  each("is_rate", table.is_rate);
  each("last_step", table.last_step, or_absent);
  each("last_clock", table.last_clock);
}

void members(auto& each, LogReader& reader) {
  each("builder", reader.builder);
  each("trainer", reader.trainer);
  each("table", reader.table);
  each("rest", reader.rest, {0, 3 * LogReader::max_line_bytes});
  each("rest_too_long", reader.rest_too_long);
  each("line_number", reader.line_number);
}

template <typename Value>
constexpr bool is_plain = std::is_arithmetic_v<Value> || std::is_same_v<Value, std::string>;

struct MemberWriter {
  Json object = Json::object();

  template <typename Value>
  static Json written(Value& value) {
    if constexpr (is_plain<Value>) {
      return value;
    } else {
      MemberWriter writer;
      members(writer, value);
      return std::move(writer.object);
    }
  }
  void operator()(std::string_view key, auto& value, Bounds /*bounds*/ = {}) {
    object.set(key, written(value));
  }
  void choice(std::string_view key, auto& value, std::span<const std::string_view> names) {
    object.set(key, names[std::to_underlying(value)]);
  }
  void list(std::string_view key, auto& values, int /*max*/) {
    Json items = Json::array();
    for (auto& value : values) {
      items.push(written(value));
    }
    object.set(key, std::move(items));
  }
};

struct MemberReader {
  Field object;

  template <typename Value>
  static void read(const Field& field, Value& value, Bounds bounds = {}) {
    if constexpr (std::is_same_v<Value, bool>) {
      value = field.flag();
    } else if constexpr (std::is_same_v<Value, int>) {
      value = static_cast<int>(field.number(bounds.min, std::min(bounds.max, any_batch)));
    } else if constexpr (std::is_arithmetic_v<Value>) {
      value = static_cast<Value>(field.number(bounds.min, bounds.max));
    } else if constexpr (is_plain<Value>) {
      value = field.text().substr(0, static_cast<std::size_t>(bounds.max));
    } else {
      MemberReader reader{field};
      members(reader, value);
    }
  }
  void operator()(std::string_view key, auto& value, Bounds bounds = {}) const {
    read(object[key], value, bounds);
  }
  void choice(std::string_view key, auto& value, std::span<const std::string_view> names) const {
    object[key].read(value, names);
  }
  void list(std::string_view key, auto& values, int max) const {
    for (const Field& item : object[key].items(max)) {
      read(item, values.emplace_back());
    }
  }
};

}  // namespace
}  // namespace shardshift::logs

namespace shardshift {

Json to_json(RunLog log) {
  for (auto* points : {&log.steady_points, &log.other_points}) {
    for (LogPoint& point : *points) {
      point.time = std::clamp(to_significant_digits(point.time, 5), logs::min_time, logs::max_time);
    }
  }
  return Json::object({{"log_version", logs::digest_version}})
      .merge(logs::MemberWriter::written(log));
}

bool is_log_digest(const Field& document) {
  return document.is_object() && document["log_version"];
}

RunLog read_log_digest(const Field& document) {
  if (document["log_version"].integer(1, limits::phases) != logs::digest_version) {
    document["log_version"].fail("is from a later release; read the log again");
  }
  RunLog log;
  logs::MemberReader::read(document, log);
  for (LoggedLaunch& launch : log.launches) {
    std::erase_if(launch.stretches,
                  [](const SteadyStretch& stretch) { return stretch.time < logs::min_time; });
  }
  return log;
}

Json to_json(LogReader reader) { return logs::MemberWriter::written(reader); }

LogReader read_log_reader(const Field& document) {
  LogReader reader;
  logs::MemberReader::read(document, reader);
  if (reader.builder.readings > 0 || !reader.builder.steady.window.empty()) {
    reader.builder.launch();
  }
  return reader;
}

}  // namespace shardshift
