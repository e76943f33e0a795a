#include "io/tables/runs_table.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "base/ascii.hpp"
#include "base/input_error.hpp"
#include "base/text.hpp"
#include "domain/limits.hpp"
#include "io/run_json.hpp"
#include "io/scenario/cluster_json.hpp"
#include "io/scenario/model_json.hpp"
#include "io/scenario/training_json.hpp"
#include "io/tables/cell.hpp"
#include "io/tables/framework_settings.hpp"
#include "io/tables/row_configs.hpp"
#include "io/tables/table.hpp"

namespace shardshift {
namespace {

// Whether the cell is blank, or has the name that the lender goes by.
bool leaves_to_lender(const Field& cell, std::string_view name) {
  return !cell || lower_case(cell.text()) == lower_case(name);
}

bool states_shape(const Field& row) { return row["layers"] || row["hidden"]; }

ModelShape read_row_model(const Field& row, const Job* lender, RowConfigs& configs) {
  if (names_config(row["config"])) {
    ModelShape model = configs.model_of(row["config"]);
    model.name = row["model"] ? row["model"].name() : model.name;
    return model;
  }
  if (states_shape(row)) {
    ModelShape model = read_model_shorthand(row);
    model.name = row["model"] ? row["model"].name() : "";
    return model;
  }
  if (lender != nullptr && leaves_to_lender(row["model"], lender->model.name)) {
    return lender->model;
  }
  if (!row["model"]) {
    row["model"].fail(
        "is missing; name a preset, state layers, hidden, ffn, heads and vocab, give the path of a "
        "config.json under config, or give a scenario");
  }
  return read_model(row["model"]);
}

bool is_lent(const Field& name, const Accelerator& lent) {
  return leaves_to_lender(name, lent.edited ? lent.label : lent.name) ||
         (!lent.edited && find_accelerator(name.text()) == find_accelerator(lent.name));
}

// A row that states figures has an accelerator of its own. It starts as the one that is lent or
// named, or where the name is new, as the preset under `like`.
std::optional<Accelerator> read_row_figures(const Field& row, const Accelerator* lent) {
  if (std::ranges::none_of(accelerator_columns(), [&](const Column& column) {
        return static_cast<bool>(row[column.name]);
      })) {
    return std::nullopt;
  }
  Json figures = Json::object();
  if (const Field name = row["accelerator"]; lent != nullptr && !row["like"]) {
    figures = lent->edited ? to_json(*lent) : Json::object({{"like", lent->name}});
  } else if (name) {
    figures.set(find_accelerator(name.text()) != nullptr ? "like" : "name", name.copy());
  }
  for (const Column& column : accelerator_columns()) {
    if (const Field cell = row[column.name]) {
      figures.set(column.name == "hbm_gib" ? "memory_gib" : column.name, cell.copy());
    }
  }
  try {
    return read_accelerator(Field(figures));
  } catch (const InputError& error) {
    throw InputError(error.field() == "memory_gib" ? "hbm_gib" : error.field(), error.cause());
  }
}

// Another accelerator is another cluster, so it borrows no node size or network.
Cluster read_row_cluster(const Field& row, const Job* lender) {
  const bool lends = lender != nullptr && is_lent(row["accelerator"], lender->cluster.accelerator);
  const std::optional<Accelerator> own =
      read_row_figures(row, lends ? &lender->cluster.accelerator : nullptr);
  if (!lends && !own) {
    return cluster_fields.read_members(row);
  }
  const Cluster start = lends ? lender->cluster : Cluster{.gpus_per_node = own->gpus_per_node};
  Json cells = row.copy();
  cells.set("accelerator", nullptr);
  if (!row["gpus_per_node"]) {
    cells.set("gpus_per_node", start.gpus_per_node);
  }
  Cluster cluster = cluster_fields.read_members(Field(cells), start);
  cluster.accelerator = own.value_or(start.accelerator);
  return cluster;
}

MeasuredRun read_run_on(const Field& row, Job job, bool has_lender) {
  if (!row["gpus"] && !row["dp"] && !has_lender) {
    row["gpus"].fail("is needed where there is no dp");
  }
  row["gpus"].read(job.cluster.gpus, 1, limits::gpus);
  MeasuredRun run = read_run(row, std::move(job));
  const int gpus = run.job.cluster.gpus;
  if ((row["gpus"] || !row["dp"]) && gpus != run.layout.used_gpus()) {
    row["gpus"].fail(fill(
        "is {}{}, but dp · tp · pp · cp is {}",
        {grouped(gpus), row["gpus"] ? "" : " in the scenario", grouped(run.layout.used_gpus())}));
  }
  return run;
}

MeasuredRun read_settings(const Field& row, const Job* lender, RowConfigs& configs) {
  const bool lends = lender != nullptr;
  Job job{.model = read_row_model(row, lender, configs),
          .cluster = read_row_cluster(row, lender),
          .training = training_fields.read_members(row, lends ? lender->training : Training{})};
  if (!has_framework_settings(row)) {
    return read_run_on(row, std::move(job), lends);
  }
  const Json restated = with_framework_settings(row, job);
  return read_run_on(Field(restated), std::move(job), lends);
}

void read_measurements(const Field& row, MeasuredRun& run) {
  constexpr double max_gib = 1e6;
  run.source = row["source"] ? row["source"].name() : "";
  run.sweep = row["sweep"] ? row["sweep"].name() : "";
  row["status"].read(run.status, run_status_names);
  row["memory_kind"].read(run.memory_kind, memory_kind_names);
  if (run.ran() && row["step_time_s"]) {
    run.step_time = read_step_time(row["step_time_s"]);
  }
  if (run.ran() && row["peak_memory_gib"]) {
    run.peak_memory = gib(row["peak_memory_gib"].number(0, max_gib));
  }
}

// A misspelt heading would leave its setting at the default without a word.
void warn_of_unread_columns(const Table& table, std::vector<std::string>& warnings) {
  const std::span<const Column> columns = run_columns(RunColumns::all);
  const HeadingReader headings(columns);
  std::vector<std::string_view> names(columns.size());
  std::ranges::transform(columns, names.begin(), &Column::name);
  std::vector<std::string> far_from_any;
  for (const std::string& heading : table.ignored()) {
    if (headings.read(heading).column != nullptr) {
      continue;  // a measurement, where only settings are wanted
    }
    if (const std::string hint = did_you_mean(heading, names); hint.empty()) {
      far_from_any.push_back(heading);
    } else {
      warnings.push_back(fill("The column {} is not read{}", {in_quotes(heading), hint}));
    }
  }
  if (!far_from_any.empty()) {
    warnings.push_back(fill("These columns are not read: {}.", {quoted_list(far_from_any)}));
  }
}

void warn_of_partial_shape(const Table& table, std::vector<std::string>& warnings) {
  for (const Column& column : shape_columns()) {
    if (table.has(column.name) && !table.has("layers") && !table.has("hidden")) {
      warnings.push_back(
          fill("The column \"{}\" is read only beside layers and hidden.", {column.name}));
    }
  }
}

// Bytes that are not UTF-8 arrive as U+FFFD, and nothing says which letters they were.
std::string lost_letters_warning(const Field& row) {
  for (const std::string_view column : row.keys()) {
    if (const Field cell = row[column]; cell.is_text() && cell.text().contains(lost_character)) {
      return fill(
          "Names have lost letters, such as {} under \"{}\", since the file is not UTF-8. Save it "
          "as \"CSV UTF-8\" to keep them.",
          {in_quotes(cell.text()), column});
    }
  }
  return {};
}

}  // namespace

RunsTable read_runs_table(std::string_view csv, RunColumns wanted, int max_rows,
                          const RunsOptions& options) {
  const Table table(csv, run_columns(wanted), max_rows, "runs");
  if (options.needs_times && !table.has("step_time_s")) {
    table.fail_lacking("has no column named step_time_s");
  }
  RunsTable result{
      .warnings = table.warnings(),
      .names_models = table.has("model") || table.has("layers") || table.has("hidden")};
  warn_of_unread_columns(table, result.warnings);
  warn_of_partial_shape(table, result.warnings);
  result.runs.reserve(table.rows());
  RowConfigs configs(options.configs);
  bool has_labels = false;
  const bool has_lost_letters = csv.contains(lost_character);
  std::string lost_letters;
  table.for_each_row([&](const Field& row) {
    MeasuredRun& run = result.runs.emplace_back(read_settings(row, options.lender, configs));
    if (has_lost_letters && lost_letters.empty()) {
      lost_letters = lost_letters_warning(row);
    }
    has_labels |= row["config"] && !names_config(row["config"]);
    result.names_models |= names_config(row["config"]);
    if (run.id.empty()) {
      run.id = std::to_string(result.runs.size());
    }
    if (wanted == RunColumns::all) {
      read_measurements(row, run);
    }
    if (const std::string cause = options.objection ? options.objection(run) : ""; !cause.empty()) {
      row.fail(table.ignored().empty() ? cause
                                       : fill("{}. These columns are not read: {}",
                                              {cause, quoted_list(table.ignored())}));
    }
  });
  if (!lost_letters.empty()) {
    result.warnings.push_back(lost_letters);
  }
  if (has_labels) {
    result.warnings.emplace_back(
        "A cell under \"config\" is read only if it is the path of a .json file.");
  }
  result.warnings.insert(result.warnings.end(), configs.warnings().begin(),
                         configs.warnings().end());
  return result;
}

}  // namespace shardshift
