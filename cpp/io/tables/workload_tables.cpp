#include "io/tables/workload_tables.hpp"

#include <algorithm>
#include <array>

#include "base/ascii.hpp"
#include "base/input_error.hpp"
#include "base/text.hpp"
#include "domain/limits.hpp"
#include "io/number.hpp"
#include "io/tables/run_columns.hpp"
#include "io/tables/table.hpp"

namespace shardshift {
namespace {

constexpr Column seq_column{"seq", CellKind::whole, true,
                            "seq_len seq_length sequence sequence_length length len context "
                            "context_length context_len ctx ctx_len max_seq_len max_seq_length",
                            "tokens token tok"};
constexpr Column phase_columns[]{
    seq_column,
    {"tokens", CellKind::amount, false,
     "total_tokens train_tokens training_tokens num_tokens n_tokens number_of_tokens token_count "
     "token_budget",
     "tokens token tok"},
    {"seconds", CellKind::real, false, "", "s",
     "duration time total train_time training_time wall_time"},
    {"gpus", CellKind::whole, false, "gpu_count num_gpus n_gpus number_of_gpus world_size",
     "gpus gpu"},
    {"batch_tokens", CellKind::whole, false,
     "batch_size_tokens global_batch_tokens tokens_per_step tokens_per_batch", "tokens token tok"},
    {"document_length", CellKind::whole, false, "doc_length", "tokens token tok"},
    {"phase", CellKind::text, false, "name stage"}};
constexpr Column trace_columns[]{
    seq_column,
    {"steps", CellKind::whole, false,
     "repeat repeats count num_steps train_steps iterations iters train_iters", "steps step"},
    {"step", CellKind::text, false, "iteration iter index global_step"}};

// The first row, where each could be one number or more, as "1,512" could; else nothing. Where a
// line is plainly one number, all are.
std::string_view first_unheaded_pair(std::string_view text) {
  std::string_view first;
  for (text = trimmed(text); !text.empty();) {
    const std::string_view line = trimmed(text.substr(0, text.find_first_of("\r\n")));
    const std::size_t mark = line.find_first_of(",;| \t");
    const std::string_view second =
        mark == std::string_view::npos ? "" : trimmed(line.substr(mark + 1));
    if (line.starts_with('"') || second.empty() || !is_digit(second.front()) ||
        second.starts_with('0')) {
      return {};
    }
    first = first.empty() ? line : first;
    text = trimmed(text.substr(line.size()));
  }
  return first;
}

void refuse_unheaded_pairs(std::string_view text) {
  if (const std::string_view first = first_unheaded_pair(text); !first.empty()) {
    throw InputError(
        "trace", fill("is ambiguous: it has no header, and a row such as {} may be one number or "
                      "more. Add a header such as step,seq or seq,tokens, or write each length "
                      "with no mark in it",
                      {in_quotes(first)}));
  }
}

// Other numbers beside a few lengths more likely say how long each lasts than describe a step.
bool looks_like_phases(std::string_view text, const Header& header) {
  constexpr int max_listed_phases = 100;
  RowReader reader(text.substr(header.body_start), header.delimiter);
  bool has_other_numbers = false;
  for (int rows = 0; reader.next(); ++rows) {
    if (rows == max_listed_phases) {
      return false;
    }
    for (std::size_t at = 0; at < header.headings.size(); ++at) {
      const Heading& heading = header.headings[at];
      const std::string cell = reader.text(at);
      has_other_numbers =
          has_other_numbers || (heading.column == nullptr && !heading.text.empty() &&
                                !cell.empty() && is_digit(cell.front()));
    }
  }
  return has_other_numbers || header.matches() > 1;
}

std::vector<std::string> warnings_of(const Table& table) {
  std::vector<std::string> warnings = table.warnings();
  if (!table.ignored().empty()) {
    warnings.push_back(fill("These columns were ignored: {}.", {quoted_list(table.ignored())}));
  }
  return warnings;
}

Json read_phase(const Field& row, bool in_tokens) {
  Json phase = Json::object({{"seq", row["seq"].integer(1, limits::seq)}});
  if (const Field other = row[in_tokens ? "seconds" : "tokens"];
      other && !row[in_tokens ? "tokens" : "seconds"]) {
    other.fail("the phases must be all in tokens or all in time");
  }
  if (in_tokens) {
    phase.set("tokens", row["tokens"].number(1, limits::phase_tokens));
  } else {
    phase.set("seconds", row["seconds"].number(1e-3, limits::phase_seconds));
  }
  for (const auto& [key, max] : {std::pair<std::string_view, Count>{"gpus", limits::gpus},
                                 {"batch_tokens", limits::batch_tokens},
                                 {"document_length", limits::seq}}) {
    if (row[key]) {
      phase.set(key, row[key].count(1, max));
    }
  }
  return phase;
}

}  // namespace

bool starts_with_number(std::string_view text) {
  const std::string_view top = trimmed(text).substr(0, limits::name_bytes);
  const std::string line = unquoted(trimmed(top.substr(0, top.find_first_of("\r\n"))));
  const std::string_view first = std::string_view(line).substr(0, line.find_first_of(";|\t"));
  const auto is_number = [](std::string_view cell) {
    return parse_number(cell, Suffixes::decimal).has_value();
  };
  return is_number(first) || is_number(first.substr(0, first.find(',')));
}

bool has_unheaded_pairs(std::string_view text) { return !first_unheaded_pair(text).empty(); }

TableKind table_kind(std::string_view given) {
  std::string storage;
  const std::string_view text = without_nuls(given, storage);
  const Header phases = find_header(text, phase_columns);
  const Header trace = find_header(text, trace_columns);
  const Header runs = find_header(text, run_columns(RunColumns::all));
  const bool has_layout = runs.has("micro_batch") || runs.has("tp") || runs.has("dp");
  const bool has_runs = (has_layout || runs.has("global_batch")) && runs.matches() > 1;
  // A log of steps or of runs may also have a column of tokens or seconds.
  const bool is_log = runs.has("step_time_s") || trace.has("step") ||
                      (has_layout && runs.has("global_batch") && !phases.has("tokens"));
  // A column headed only "time" may be a log's clock.
  const bool has_time =
      phases.has("seconds") && std::ranges::none_of(phases.headings, &Heading::needs_unit);
  if ((phases.has("tokens") || has_time) && phases.headings.size() > 1 && !is_log) {
    return TableKind::phases;
  }
  if (has_runs) {
    return TableKind::runs;
  }
  if (!trace.has("seq")) {
    return starts_with_number(text) ? TableKind::trace : TableKind::none;
  }
  const bool counts_steps = is_log || trace.has("steps");
  return !counts_steps && looks_like_phases(text, phases) ? TableKind::phases : TableKind::trace;
}

ImportedTable read_phase_table(std::string_view text) {
  // Beside tokens, a "duration" is an estimate, and need not be read.
  std::string storage;
  auto columns = std::to_array(phase_columns);
  if (find_header(without_nuls(text, storage), columns).has("tokens")) {
    std::ranges::find(columns, "seconds", &Column::name)->unitless_aliases = {};
  }
  const Table table(text, columns, limits::phases, "phases");
  if (!table.has("tokens") && !table.has("seconds")) {
    table.fail_lacking(
        "does not say how long each length lasts. Head a column tokens, seconds, hours or days, or "
        "where each row is one step, add a column named step");
  }
  ImportedTable phases{Json::array(), 0, warnings_of(table)};
  bool in_tokens = true;
  bool has_both = false;
  bool has_tiny_phase = false;
  table.for_each_row([&](const Field& row) {
    if (phases.rows++ == 0) {
      in_tokens = row["tokens"] || (table.has("tokens") && !row["seconds"]);
    }
    const Json phase = read_phase(row, in_tokens);
    has_both = has_both || (row["tokens"] && row["seconds"]);
    has_tiny_phase = has_tiny_phase || (in_tokens && row["tokens"].number(1, limits::phase_tokens) <
                                                         row["seq"].integer(1, limits::seq));
    phases.value.push(phase);
  });
  if (has_both) {
    phases.warnings.push_back(fill("Some rows give both tokens and a time. Their {} read.",
                                   {in_tokens ? "tokens were" : "time was"}));
  }
  if (has_tiny_phase) {
    phases.warnings.emplace_back(
        "A phase has fewer tokens than one sequence. If they are in billions, head the column "
        "\"Tokens (billions)\".");
  }
  return phases;
}

ImportedTable read_trace_table(std::string_view text) {
  const bool has_header = Table::match(text, trace_columns) > 0;
  if (!has_header) {
    std::string storage;
    refuse_unheaded_pairs(without_nuls(text, storage));
  }
  const Table table = has_header
                          ? Table(text, trace_columns, limits::trace_rows, "trace")
                          : Table::of_one_column(text, seq_column, limits::trace_rows, "trace");
  std::vector<std::pair<int, int>> runs;
  int steps = 0;
  table.for_each_row([&](const Field& row) {
    const int seq = row["seq"].integer(1, limits::seq);
    const int repeats = row["steps"] ? row["steps"].integer(1, limits::trace_rows) : 1;
    steps += repeats;
    if (steps > limits::trace_rows) {
      row.fail(fill("takes the trace past the limit of {} steps", {grouped(limits::trace_rows)}));
    }
    if (runs.empty() || runs.back().first != seq) {
      runs.emplace_back(seq, 0);
    }
    runs.back().second += repeats;
  });
  std::string folded;
  for (const auto& [seq, repeats] : runs) {
    folded.append(folded.empty() ? "" : " ").append(std::to_string(seq));
    folded.append(repeats > 1 ? "x" + std::to_string(repeats) : "");
  }
  return {folded, steps, warnings_of(table)};
}

}  // namespace shardshift
