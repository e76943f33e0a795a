#include <utility>

#include "api/commands.hpp"
#include "api/data/examples_json.hpp"
#include "domain/documents.hpp"
#include "domain/limits.hpp"
#include "domain/model/model_presets.hpp"
#include "domain/scenario.hpp"
#include "frameworks/rules.hpp"
#include "io/layout_json.hpp"
#include "io/scenario/cluster_json.hpp"

namespace shardshift::api {
namespace {

Json model_entries() {
  Json entries = Json::array();
  const std::vector<PresetWords> words = model_preset_words();
  for (std::size_t index = 0; index < words.size(); ++index) {
    const ModelShape& model = model_presets()[index];
    entries.push(Json::object({{"name", model.name},
                               {"label", words[index].label},
                               {"family", words[index].family},
                               {"total_params", total_params(model)},
                               {"active_params", active_params(model)}}));
  }
  return entries;
}

Json accelerator_entry(const Accelerator& accelerator) {
  Json entry = to_json(accelerator);
  entry.set("label", accelerator.label).set("gpus_per_node", accelerator.gpus_per_node);
  entry.set("market", market_names[std::to_underlying(accelerator.market)]);
  entry.set("host_memory_gib", in_gib(accelerator.host_memory));
  return entry;
}

Json network_entry(const NetworkPreset& network) {
  return Json::object(
      {{"name", network.name}, {"label", network.label}, {"gbit_per_gpu", network.gbit_per_gpu}});
}

Json documents_entry(const DocumentsPreset& preset) {
  return Json::object({{"name", preset.name}, {"label", preset.label}, {"credit", preset.credit}});
}

}  // namespace

Json catalog_command(const Field& /*request*/, const Host& /*host*/) {
  Json frameworks = Json::array();
  for (std::size_t index = 0; index < framework_names.size(); ++index) {
    frameworks.push(Json::object({{"name", framework_names[index]},
                                  {"label", rules_of(static_cast<Framework>(index)).label}}));
  }
  return Json::object({
      {"engine_version", engine_version},
      {"models", model_entries()},
      {"accelerators", Json::array(accelerator_presets(), accelerator_entry)},
      {"networks", Json::array(network_presets(), network_entry)},
      {"documents", Json::array(documents_presets(), documents_entry)},
      {"frameworks", std::move(frameworks)},
      {"axes", Json::array(axis_table, [](const AxisRow& row) { return to_json(row); })},
      {"examples", Json::parse(data::examples_json, "examples")},
      {"limits", Json::object({{"gpus", limits::gpus},
                               {"seq", limits::seq},
                               {"batch_tokens", limits::batch_tokens},
                               {"phases", limits::phases},
                               {"trace_rows", limits::trace_rows},
                               {"document_lengths", limits::document_lengths},
                               {"document_bins", limits::document_bins},
                               {"text_bytes", limits::text_bytes}})},
  });
}

}  // namespace shardshift::api
