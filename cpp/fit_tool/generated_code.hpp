#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <utility>

#include "fit/measured_accuracy.hpp"
#include "fit/parameters.hpp"
#include "fit/record.hpp"
#include "fit_tool/text.hpp"

namespace shardshift::fit {

inline constexpr std::string_view generated_notice =
    "// Written by `npm run fit`.\n// clang-format off\n";

inline std::string owner_code(Owner owner, transformer::Constants constants,
                              std::string_view indent) {
  std::map<std::size_t, std::string> rows;
  for (const Parameter& parameter : parameters()) {
    if (parameter.owner == owner) {
      rows[parameter.row] +=
          fill("{}  .{} = {},\n", {indent, parameter.name, digits(parameter.in(constants), 3)});
    }
  }
  if (owner == Owner::shared) {
    return rows[0];
  }
  std::string code;
  for (const auto& [row, members] : rows) {
    code += std::string(indent) + "{  // " + std::string(row_name(owner, row)) + "\n" + members +
            std::string(indent) + "},\n";
  }
  return code;
}

inline std::string constants_code(const transformer::Constants& constants) {
  const auto rows = [&](const std::string& member, Owner owner) {
    return "    ." + member + " = {{\n" + owner_code(owner, constants, "      ") + "    }},\n";
  };
  return std::string(generated_notice) +
         "#include \"cost/transformer/constants.hpp\"\n\nnamespace shardshift::transformer {\n\n"
         "const Constants& fitted_constants() {\n  static constexpr Constants constants{\n"
         "    .shared = {\n" +
         owner_code(Owner::shared, constants, "    ") + "    },\n" + rows("chips", Owner::chip) +
         rows("kernels", Owner::kernels) + rows("frameworks", Owner::framework) +
         "  };\n  return constants;\n}\n\n}  // namespace shardshift::transformer\n";
}

inline std::string coverage_code(const std::vector<Coverage>& widest) {
  std::string code;
  for (const Coverage& run : widest) {
    std::string kernels(kernels_names[std::to_underlying(run.kernels)]);
    std::ranges::replace(kernels, '-', '_');
    code += "    {" +
            fill("\"{}\", Framework::{}, Kernels::{}, {}, {}, {}, JobKind::{}",
                 {run.accelerator, framework_names[std::to_underlying(run.framework)], kernels,
                  run.experts ? "true" : "false", std::to_string(run.gpus), std::to_string(run.seq),
                  job_kind_names[std::to_underlying(run.kind)]}) +
            "},\n";
  }
  return code;
}

inline std::string features_code(const std::vector<std::string_view>& names) {
  std::string code;
  for (const std::string_view name : names) {
    code += fill("    \"{}\",\n", {name});
  }
  return code;
}

inline std::string tolerances_code(const Tolerances& tolerances) {
  const auto member = [](std::string_view name, const std::string& value) {
    return fill("      .{} = {},\n", {name, value});
  };
  const auto list = [](const ByKind& values) {
    std::string code;
    for (const double value : values) {
      code += (code.empty() ? "{" : ", ") + digits(value, 4);
    }
    return code + "}";
  };
  return member("error_bands", list(tolerances.error_bands)) +
         member("network_widening", digits(tolerances.network_widening, 4)) +
         member("own_stack_error", digits(tolerances.own_stack_error, 4)) +
         member("unfamiliar_error", digits(tolerances.unfamiliar_error, 4)) +
         member("tie_bands", list(tolerances.tie_bands)) +
         member("memory_margin", digits(tolerances.memory_margin, 4)) +
         member("own_stack_memory_margin", digits(tolerances.own_stack_memory_margin, 4));
}

inline std::string record_code(const MeasuredAccuracy& accuracy, const Tolerances& tolerances) {
  Experience experience;
  for (const TimedRun& timed : accuracy.timed) {
    experience.add(*timed.run);
  }
  return std::string(generated_notice) +
         "#include \"fit/record.hpp\"\n\nnamespace shardshift::fit {\n\n"
         "const Record& fitted_record() {\n"
         "  static constexpr auto coverage = std::to_array<Coverage>({\n" +
         coverage_code(experience.coverage) +
         "  });\n  static constexpr auto features = std::to_array<std::string_view>({\n" +
         features_code(experience.features) +
         "  });\n  static constexpr Record record{\n    .tolerances = {\n" +
         tolerances_code(tolerances) +
         "    },\n    .coverage = coverage,\n    .features = features,\n  };\n"
         "  return record;\n}\n\n}  // namespace shardshift::fit\n";
}

inline std::string held_out_table(const MeasuredAccuracy& accuracy) {
  std::string table = "id,held_out_s\n";
  for (const TimedRun& timed : accuracy.timed) {
    table += timed.run->id + "," + digits(timed.held_out.value, 5) + "\n";
  }
  return table;
}

}  // namespace shardshift::fit
