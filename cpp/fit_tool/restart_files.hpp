#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "fit/restarts/restart_fit.hpp"
#include "fit_tool/text.hpp"

namespace shardshift::fit {

inline std::string restart_code(const RestartConstants& fitted) {
  const std::pair<const char*, double> members[]{
      {"startup_seconds", fitted.startup_seconds}, {"gpus_exponent", fitted.gpus_exponent},
      {"save_seconds", fitted.save_seconds},       {"load_seconds", fitted.load_seconds},
      {"state_exponent", fitted.state_exponent},   {"reshard_seconds", fitted.reshard_seconds},
      {"low_factor", fitted.low_factor},           {"high_factor", fitted.high_factor}};
  std::string code =
      "// Written by `npm run fit`. Do not edit.\n#include \"domain/restart_time.hpp\"\n\n"
      "namespace shardshift {\n\nconst RestartConstants fitted_restart{\n";
  for (const auto& [name, value] : members) {
    code += fill("    .{} = {},\n", {name, digits(value, 3)});
  }
  return code + "};\n\n}  // namespace shardshift\n";
}

inline std::string restart_formula_table(const RestartConstants& fitted) {
  const auto law = [](double seconds, const char* of, double exponent) {
    return fill("{} × {}^{}", {digits(seconds, 3), of, digits(exponent, 3)});
  };
  return table_head({"part", "seconds"}) +
         table_row({"save", law(fitted.save_seconds, "TB", fitted.state_exponent)}) +
         table_row({"start-up", law(fitted.startup_seconds, "GPUs", fitted.gpus_exponent)}) +
         table_row({"load", law(fitted.load_seconds, "TB", fitted.state_exponent)}) +
         table_row({"more, into another sharding", digits(fitted.reshard_seconds, 3)}) +
         table_row({"range", fill("{} to {} times the sum",
                                  {digits(fitted.low_factor, 3), digits(fitted.high_factor, 3)})});
}

inline std::string restart_errors_table(const RestartFit& fit) {
  std::string table = table_head({"rows", "count", "median miss", "worst miss"});
  for (const bool startups : {true, false}) {
    std::vector<double> misses;
    for (std::size_t i = 0; i < fit.held_out.size(); ++i) {
      const PublishedRestart& row = published_restarts()[i];
      const double ratio = fit.held_out[i].value / row.seconds;
      if ((row.timed <= RestartPart::startup_and_load) == startups) {
        misses.push_back(std::max(ratio, 1 / ratio));
      }
    }
    std::ranges::sort(misses);
    const double median = (misses[misses.size() / 2] + misses[(misses.size() - 1) / 2]) / 2;
    table += table_row({startups ? "start-ups" : "checkpoints", std::to_string(misses.size()),
                        digits(median, 2) + "×", digits(misses.back(), 2) + "×"});
  }
  return table;
}

inline std::string restart_rows_table(const RestartFit& fit) {
  constexpr std::array parts{"start-up", "start-up and load", "save", "load",
                             "save, convert and load"};
  std::string table =
      table_head({"source", "timed", "parameters", "GPUs", "on", "measured, s", "left out, s"});
  for (std::size_t i = 0; i < fit.held_out.size(); ++i) {
    const PublishedRestart& row = published_restarts()[i];
    table += table_row({std::string(row.source), parts[std::to_underlying(row.timed)],
                        grouped(std::llround(row.billion_params)) + "B",
                        row.gpus > 0 ? grouped(row.gpus) : "", std::string(row.hardware),
                        grouped(std::llround(row.seconds)),
                        grouped(std::llround(fit.held_out[i].value))});
  }
  return table;
}

inline std::map<std::string, std::string> restart_tables(const RestartFit& fit) {
  return {{"formula", restart_formula_table(fit.constants)},
          {"errors", restart_errors_table(fit)},
          {"rows", restart_rows_table(fit)}};
}

}  // namespace shardshift::fit
