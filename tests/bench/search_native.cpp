// Times one search natively: search_native REQUEST REPEATS, with a request as for `search`.
// With 0 repeats it counts the layouts that fit.
#include <algorithm>
#include <cstdio>
#include <ctime>
#include <string>

#include "api/cost_models.hpp"
#include "api/request.hpp"
#include "search/layout_space.hpp"
#include "support/peak_memory.hpp"

using namespace shardshift;

// Callgrind counts the instructions inside this function, so it keeps its name.
extern "C" [[gnu::noinline]] Count measured_search(const CostModel& model, const Workload& workload,
                                                   const Scenario& scenario,
                                                   const SearchOptions& options) {
  return search(model, workload, scenario.search, options).evaluated;
}

namespace {

class FitCounter final : public LayoutVisitor {
 public:
  explicit FitCounter(std::unique_ptr<Scorer> scorer) : scorer_(std::move(scorer)) {}

  void visit(const Layout& layout) override { fitting += scorer_->score(layout).fits ? 1 : 0; }
  [[nodiscard]] bool hears_rejections() const override { return false; }

  Count fitting = 0;

 private:
  std::unique_ptr<Scorer> scorer_;
};

Count count_fitting(const CostModel& model, const Workload& workload, const AxisLimits& limits) {
  LayoutSpace space(model, workload, limits);
  FitCounter counter(model.scorer(workload));
  for (const auto& all : {space.full_degrees(), space.idle_degrees()}) {
    for (const Degrees& degrees : all) {
      space.walk(degrees, counter);
    }
  }
  return counter.fitting;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3) {
    std::fputs("usage: search_native REQUEST REPEATS\n", stderr);
    return 2;
  }
  const Json document = Json::parse(argv[1], "request");
  const Field request(document);
  const Scenario scenario = api::requested_scenario(request);
  const Workload workload = api::requested_workload(request, scenario);
  const auto model = api::make_cost_model(scenario);
  const int repeats = std::stoi(argv[2]);
  if (repeats == 0) {
    std::puts(Json(count_fitting(*model, workload, scenario.search)).dump().c_str());
    return 0;
  }
  const SearchOptions options{.top = static_cast<std::size_t>(request["top"].integer(1, 1000)),
                              .exhaustive = request["exhaustive"].flag()};
  Count evaluated = 0;
  double min_seconds = 1e9;
  for (int repeat = repeats; repeat > 0; --repeat) {
    const std::clock_t start = std::clock();
    evaluated = measured_search(*model, workload, scenario, options);
    min_seconds = std::min(min_seconds, static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
  }
  const Json report = Json::object(
      {{"evaluated", evaluated}, {"seconds", min_seconds}, {"peak_kib", peak_memory_kib()}});
  std::puts(report.dump().c_str());
}
