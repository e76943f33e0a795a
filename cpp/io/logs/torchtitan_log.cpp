// torchtitan's log. It dumps no arguments, but says what it builds as it starts.
#include <algorithm>
#include <cmath>
#include <map>

#include "base/ascii.hpp"
#include "domain/limits.hpp"
#include "io/logs/line_scan.hpp"
#include "io/logs/log_forms.hpp"

namespace shardshift::logs {
namespace {

struct SettingSign {
  std::string_view words;
  std::string_view key;
  std::string_view value;
};
constexpr SettingSign setting_signs[]{
    {"Applied selective activation", "activation_checkpoint.mode", "selective"},
    {"Applied SelectiveAC", "activation_checkpoint.mode", "selective"},
    {"Applied memory_budget", "activation_checkpoint.mode", "memory_budget"},
    {"Applied MemoryBudgetAC", "activation_checkpoint.mode", "memory_budget"},
    {"Applied full activation", "activation_checkpoint.mode", "full"},
    {"Applied FullAC", "activation_checkpoint.mode", "full"},
    {"Applied CPU Offloading", "training.enable_cpu_offload", "true"},
    {"TransformerBlock with torch.compile", "compile.enable", "true"},
    {"Async TP", "parallelism.enable_async_tensor_parallel", "true"},
    {"Float8Linear", "model.converters", "float8"},
    {"Float8 training active", "model.converters", "float8"},
    {"MXFP8Linear", "model.converters", "mx"},
    {"Swapped to MXLinear", "model.converters", "mx"},
};

using Mesh = std::map<std::string, Count, std::less<>>;

Count degree_of(std::string_view text) {
  text = trimmed(text);
  return std::max<Count>(as_count(take_number(text), limits::gpus).value_or(1), 1);
}

// "pp=1, dp_shard=8", or up to 2025 "['dp_shard', 'tp'], [4, 2]".
Mesh mesh_in(std::string_view text) {
  Mesh mesh;
  if (take_prefix(text, "parallelism:")) {
    for (const std::string_view pair : split(text, ',')) {
      const std::vector<std::string_view> sides = split(pair, '=');
      mesh.emplace(trimmed(sides.front()), degree_of(sides.back()));
    }
    return mesh;
  }
  const std::vector<std::string_view> quoted = split(text, '\'');
  const std::vector<std::string_view> sizes = split(text.substr(text.rfind('[') + 1), ',');
  for (std::size_t axis = 0; axis < sizes.size() && 2 * axis + 1 < quoted.size(); ++axis) {
    mesh.emplace(quoted[2 * axis + 1], degree_of(sizes[axis]));
  }
  return mesh;
}

void set_degrees(const Mesh& mesh, LogBuilder& builder) {
  const auto product = [&mesh](std::string_view names) {
    Count size = 1;
    for (const auto& [name, degree] : mesh) {
      size *= has_word(names, name) ? degree : 1;
      size = std::min<Count>(size, limits::gpus + 1);
    }
    return std::to_string(size);
  };
  builder.set_argument("parallelism.data_parallel_shard_degree",
                       product("dp dp_shard dp_shard_mod_ep dp_shard_in_ep"));
  builder.set_argument("parallelism.data_parallel_replicate_degree", product("dp_replicate"));
  builder.set_argument("parallelism.tensor_parallel_degree", product("tp"));
  builder.set_argument("parallelism.context_parallel_degree", product("cp"));
  builder.set_argument("parallelism.pipeline_parallel_degree", product("pp"));
  builder.set_argument("parallelism.expert_parallel_degree",
                       product(mesh.contains("dp_shard_in_ep") ? "dp_shard_in_ep cp tp" : "ep"));
}

// The number that the words follow.
std::optional<double> number_before(std::string_view line, std::string_view words) {
  const std::size_t at = line.find(words);
  std::string_view text = line.substr(0, at == std::string_view::npos ? 0 : at);
  text.remove_prefix(text.rfind(' ') + 1);
  return take_number(text);
}

void set_count(LogBuilder& builder, std::string_view key, std::optional<double> number) {
  if (const auto count = as_count(number, max_step); count > 0) {
    builder.set_argument(key, std::to_string(*count));
  }
}

void read_batch_line(std::string_view text, LogBuilder& builder) {
  const std::string* stated = builder.launch().argument("parallelism.num_pp_microbatches");
  // Setting an argument below invalidates the pointer.
  const bool has_pipeline = stated != nullptr;
  const auto micro_batches = static_cast<double>(has_pipeline ? degree_of(*stated) : 1);
  const auto each = [micro_batches](double whole) { return whole / micro_batches; };
  const auto local = number_after(text, "local batch size");
  set_count(builder, "training.local_batch_size", local);
  set_count(builder, "parallelism.pipeline_parallel_microbatch_size",
            has_pipeline ? local.transform(each) : std::nullopt);
  set_count(builder, "training.global_batch_size", number_after(text, "global batch size"));
  set_count(builder, "training.seq_len", number_after(text, "sequence length"));
  set_count(builder, "training.seq_len", number_after(text, "maximum context length"));
  set_count(builder, "training.num_tokens_per_microbatch_per_dp_rank",
            number_before(text, " tokens per DP rank").transform(each));
  set_count(builder, "training.num_tokens_per_train_step",
            number_before(text, " tokens per train step"));
  const auto steps = number_after(text, "total steps");
  set_count(builder, "training.steps", steps);
  builder.launch().total_steps = as_count(steps, max_step).value_or(0);
}

// "Model llama3 8B size: 8,030,261,248 total parameters"
void read_model_line(std::string_view text, LogBuilder& builder) {
  const std::vector<std::string_view> words = split(text_after(text, "Model ").value_or(""), ' ');
  if (words.size() > 2 && words[2] == "size:") {
    builder.set_argument("model.name", words[0].substr(0, limits::name_bytes / 2));
    builder.set_argument("model.flavor", words[1].substr(0, limits::name_bytes / 4));
    // A line that follows says so, if there is any.
    if (builder.launch().argument("activation_checkpoint.mode") == nullptr) {
      builder.set_argument("activation_checkpoint.mode", "none");
    }
  }
}

LineUse read_start_up_line(std::string_view text, LogBuilder& builder) {
  const auto says = [text](std::string_view words) { return text.contains(words); };
  const auto mesh = says("Building ") ? text_after(text, "device mesh with") : std::nullopt;
  const bool has_batch = says("total steps") && (says("local batch size") || says("per DP rank"));
  const auto device = says("GiB memory") ? text_after(text, " capacity:") : std::nullopt;
  const bool is_known = builder.log.form == LogForm::torchtitan;
  const bool has_model = says(" total parameters") && says(" size: ") && says("Model ");
  const auto* sign = std::ranges::find_if(
      setting_signs, [&](const SettingSign& each) { return is_known && says(each.words); });
  const auto schedule = is_known ? text_after(text, "Using pipeline schedule") : std::nullopt;
  const bool starts = says("Training starts at step") || says("INFO - Starting job: ");
  if (!mesh && !has_batch && !device && !has_model && !schedule && !starts &&
      sign == std::end(setting_signs)) {
    return LineUse::other;
  }
  if (!builder.header(clock_in(text))) {
    return LineUse::noted;
  }
  if (mesh) {
    set_degrees(mesh_in(*mesh), builder);
  } else if (has_batch) {
    read_batch_line(text, builder);
  } else if (device) {
    const std::size_t end = std::min(device->find(" with "), device->find(" ("));
    builder.launch().device = device->substr(0, std::min<std::size_t>(end, limits::name_bytes / 2));
  } else if (has_model) {
    read_model_line(text, builder);
  } else if (schedule) {
    builder.set_argument("parallelism.pipeline_parallel_schedule",
                         schedule->substr(0, schedule->find_first_of(" .")));
    set_count(builder, "parallelism.num_pp_microbatches", number_before(text, " microbatches"));
    set_count(builder, "pipeline_stages", number_before(text, " stages"));
  } else if (sign != std::end(setting_signs)) {
    builder.set_argument(sign->key, sign->value);
  }
  if (const auto step = as_count(number_after(text, "Training starts at step"), max_step)) {
    builder.start_step = *step - 1;
  }
  return LineUse::noted;
}

// "step: 10  loss: 10.7069  memory: 30.99GiB(32.62%)  tps: 7,034  mfu: 41.19%". Up to late 2024,
// tps was wps.
LineUse read_step_line(const LogLine& line, LogBuilder& builder) {
  const std::string_view text = line.text;
  const auto step = as_count(number_after(text, "step:"), max_step);
  const auto rate = number_after(text, text.contains("wps:") ? "wps:" : "tps:", line.may_be_cut);
  if (!step || !rate || *rate == 0) {
    return LineUse::unreadable;
  }
  const LineUse use = builder.add({.step = *step, .time = 1 / *rate}, clock_in(text));
  std::string_view memory = text_after(text, "memory:").value_or("");
  if (const auto size = take_number(memory); size && trimmed(memory).starts_with("GiB")) {
    builder.note_memory(gib(*size), MemoryKind::reserved);
  }
  return use;
}

}  // namespace

LineUse read_torchtitan_line(const LogLine& line, LogBuilder& builder) {
  const std::string_view text = line.text;
  const bool is_known = builder.log.form == LogForm::torchtitan;
  if (text.contains("step:") &&
      (text.contains(" tps:") || text.contains(" wps:") || (is_known && text.contains(" loss:")))) {
    if (!text.contains("validate step:")) {
      return read_step_line(line, builder);
    }
    builder.note_evaluation();
    return LineUse::noted;
  }
  if (is_known && (text.contains("Saving the checkpoint") || text.contains("Staging the check") ||
                   text.contains("Finished saving the") || text.contains("Saving a full check"))) {
    builder.pause = ReadingKind::checkpoint;
    return LineUse::noted;
  }
  return line.may_be_cut ? LineUse::other : read_start_up_line(text, builder);
}

}  // namespace shardshift::logs
