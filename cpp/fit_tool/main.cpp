// Refits the constants on the published runs, and rewrites every file that follows from them.
// With --check it writes nothing, and fails if a file is not what it would write.
// With --restarts it refits only what a restart costs, which takes no time.
#include <fstream>
#include <future>
#include <iostream>
#include <sstream>
#include <stdexcept>

#include "api/published_runs.hpp"
#include "fit/fit.hpp"
#include "fit/tolerances.hpp"
#include "fit_tool/accuracy_tables.hpp"
#include "fit_tool/generated_docs.hpp"
#include "fit_tool/restart_files.hpp"

namespace {

using namespace shardshift;
using namespace shardshift::fit;

std::string read_file(const std::string& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) {
    throw std::runtime_error(path + " is missing; run this from the project's root");
  }
  std::ostringstream text;
  text << file.rdbuf();
  return text.str();
}

// Each table goes between "<!-- fit: NAME -->" and the next "<!-- end -->".
std::string with_tables(const std::string& path, const std::map<std::string, std::string>& tables) {
  std::string page = read_file(path);
  for (const auto& [name, table] : tables) {
    const std::string mark = "<!-- fit: " + name + " -->\n";
    const std::size_t start = page.find(mark);
    if (start == std::string::npos) {
      throw std::runtime_error(path + " has no place for the table " + name);
    }
    const std::size_t first = start + mark.size();
    page.replace(first, page.find("<!-- end -->", first) - first, table + "\n");
  }
  return page;
}

// Each on a thread of its own, since these take most of the time.
FitsByOrigin fits_without_each(std::span<const MeasuredRun> runs,
                               const transformer::Constants& whole) {
  std::map<std::string_view, std::future<transformer::Constants>> pending;
  for (const Source& source : sources()) {
    if (source.part_of.empty()) {
      pending[source.name] = std::async(std::launch::async, fit_without, source.name, runs, whole);
    }
  }
  FitsByOrigin fits;
  for (auto& [origin, constants] : pending) {
    fits[origin] = constants.get();
  }
  return fits;
}

std::map<std::string, std::string> restart_files() {
  const RestartFit fit = fit_restarts(published_restarts());
  const std::string page = "docs/reference/restarts.md";
  return {{"cpp/domain/fitted_restart.cpp", restart_code(fit.constants)},
          {page, with_tables(page, restart_tables(fit))}};
}

std::map<std::string, std::string> fitted_files() {
  const std::vector<MeasuredRun> runs = api::published_runs();
  const transformer::Constants constants = fit_constants(runs);
  const FitsByOrigin held_out = fits_without_each(runs, constants);
  const MeasuredAccuracy accuracy =
      measure_accuracy(runs, constants, held_out_times(runs, held_out));
  const Tolerances tolerances = tolerances_of(accuracy);
  const std::map<std::string, std::string> accuracy_tables{
      {"kinds", kinds_table(accuracy, tolerances)},
      {"errors", errors_table(accuracy)},
      {"tolerances", tolerances_table(tolerances)},
      {"other", other_figures_table(accuracy, tolerances)},
      {"device", device_memory_table(accuracy)},
      {"worst", worst_table(accuracy)},
      {"sources", sources_table()},
      {"chosen", chosen_table(runs, constants)},
      {"meta", meta_table(constants)}};
  for (const char* name : {"kinds", "errors", "tolerances", "other"}) {
    std::cout << accuracy_tables.at(name) << '\n';
  }
  const std::string calibration = calibration_table(accuracy, constants, held_out);
  std::cout << calibration << '\n';
  const std::string calibration_page = "docs/reference/calibration.md";
  const std::string model_page = "docs/reference/transformer-model.md";
  const std::string accuracy_page = "docs/reference/accuracy.md";
  return {
      {"cpp/cost/transformer/fitted_constants.cpp", constants_code(constants)},
      {"cpp/fit/fitted_record.cpp", record_code(accuracy, tolerances)},
      {"cpp/fit/data/held_out.csv", held_out_table(accuracy)},
      {model_page,
       with_tables(model_page, {{"shared", constants_table(Owner::shared, constants)},
                                {"chips", constants_table(Owner::chip, constants)},
                                {"kernels", constants_table(Owner::kernels, constants)},
                                {"frameworks", constants_table(Owner::framework, constants)}})},
      {accuracy_page, with_tables(accuracy_page, accuracy_tables)},
      {calibration_page, with_tables(calibration_page, {{"calibration", calibration}})},
      {"README.md", with_tables("README.md", {{"headline", headline_table(accuracy, tolerances)}})},
  };
}

}  // namespace

int main(int count, char** arguments) try {
  const std::string_view option = count == 2 ? arguments[1] : "";
  const bool checks = option == "--check";
  if (count > 1 && !checks && option != "--restarts") {
    throw std::runtime_error("give --check, --restarts or neither");
  }
  std::map<std::string, std::string> files = restart_files();
  if (option != "--restarts") {
    files.merge(fitted_files());
  }
  bool stale = false;
  for (const auto& [path, text] : files) {
    if (read_file(path) == text) {
      continue;
    }
    stale = true;
    if (checks) {
      std::cerr << path << " is not what `npm run fit` gives\n";
    } else {
      std::ofstream(path, std::ios::binary) << text;
      std::cout << "Rewrote " << path << '\n';
    }
  }
  return checks && stale ? 1 : 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
