#include "io/import/other_files.hpp"

#include <algorithm>

#include "base/ascii.hpp"
#include "base/text.hpp"
#include "io/import/config_types.hpp"

namespace shardshift {
namespace {

constexpr std::size_t sniffed_bytes = 4096;
constexpr std::string_view bring_config = "import the model's config.json";

struct OtherFile {
  std::string_view signs;  // any one tells it
  std::string_view what;
  std::string_view advice = bring_config;
};

// The signs are how the text starts. Bytes that are not UTF-8 have become U+FFFD.
constexpr OtherFile by_start[]{
    {"PK\x03\x04", "a workbook or an archive", "save the sheet as CSV, or paste its cells"},
    {"%PDF", "a PDF", "paste the cells of its table"},
    {"GGUF", "a model's weights in GGUF"},
    {"<!doctype", "a web page", "download the raw file, and not the page that shows it"},
    {"<!DOCTYPE", "a web page", "download the raw file, and not the page that shows it"},
    {"<html", "a web page", "download the raw file, and not the page that shows it"},
    {"version https://git-lfs", "a Git LFS pointer", "fetch the file that it stands for"},
};

// The sign is a key near the top of a JSON object with more members than may be parsed.
constexpr OtherFile by_early_key[]{
    {"\"added_tokens\":", "a tokenizer"},
    {"\"weight_map\":", "the index of a checkpoint's weights"},
};

// The signs are keys at the top of a JSON object.
constexpr OtherFile by_key[]{
    {"zero_optimization train_batch_size train_micro_batch_size_per_gpu "
     "gradient_accumulation_steps steps_per_print gradient_clipping",
     "a DeepSpeed config or a trainer's settings, with no ZeRO stage and no micro-batch"},
    {"peft_type lora_alpha base_model_name_or_path", "a PEFT adapter's config",
     "import the config.json of its base model"},
    {"tokenizer_class added_tokens added_tokens_decoder chat_template model_max_length bos_token "
     "eos_token",
     "a tokenizer's config"},
    {"image_processor_type feature_extractor_type processor_class", "a preprocessor's config"},
    {"do_sample temperature _from_model_config max_new_tokens eos_token_id", "a generation config"},
    {"log_history global_step", "a Trainer's state"},
    {"dim n_layers", "a params.json of Meta's or Mistral's reference code",
     "import the config.json of the model's Hugging Face format"},
    {"error_before verdict evaluated total_params target_version", "one of Shardshift's reports",
     "import the scenario that it was made from"},
    {"model cluster training phases workload cost_model teaching calibration baseline search",
     "a scenario without its version", "add \"version\": 1"},
};

// The signs are words anywhere near the top.
constexpr OtherFile by_word[]{
    {"compute_environment: distributed_type: model_name_or_path: base_model: [parallelism] [job]",
     "YAML or TOML that has not been parsed", "give the engine the object that it holds"},
};

template <typename HasSign>
std::string first_with_sign(std::span<const OtherFile> files, HasSign has_sign) {
  const auto file =
      std::ranges::find_if(files, [&](const OtherFile& other) { return has_sign(other.signs); });
  return file == files.end() ? "" : fill("is {}; {}", {file->what, file->advice});
}

std::string other_json_file(const Field& document) {
  const std::vector<std::string_view> keys = document.keys();
  std::string cause = first_with_sign(by_key, [&keys](std::string_view signs) {
    return std::ranges::any_of(keys,
                               [signs](std::string_view key) { return has_word(signs, key); });
  });
  if (const Field base = document["base_model_name_or_path"]; base.is_text()) {
    cause += ", " + in_quotes(base.text());
  }
  return cause;
}

}  // namespace

std::string other_text_file(std::string_view text) {
  const std::string_view top = text.substr(0, sniffed_bytes);
  if (top.starts_with('{')) {
    return first_with_sign(by_early_key, [top](std::string_view key) { return top.contains(key); });
  }
  return first_with_sign(by_start,
                         [top](std::string_view start) { return top.starts_with(start); });
}

bool has_config_keys(const Field& document) {
  return document["model_type"] || document["hidden_size"] || document["architectures"];
}

bool is_model_file(const Field& document) {
  // A recipe may state a `model_type` too.
  const bool names_model =
      document["base_model"] || document["model_name_or_path"] || document["model"];
  return document["hidden_size"] || document["tokenizer_class"] ||
         (has_config_keys(document) && !names_model);
}

std::string unreadable_config(const Field& document, std::string_view failed) {
  const std::string_view key = failed.substr(failed.rfind('.') + 1);
  const Field config = document["text_config"].is_object() ? document["text_config"] : document;
  const bool lacks_size =
      has_word("vocab_size hidden_size intermediate_size num_hidden_layers num_attention_heads",
               key) &&
      !config[key];
  if (!has_config_keys(document)) {
    const std::string what = other_json_file(document);
    return !what.empty() || !lacks_size
               ? what
               : fill(
                     "is JSON, but is no config.json, model shape or scenario: it has no {}, "
                     "hidden or version",
                     {key});
  }
  const Field type = document["model_type"];
  if (!lacks_size || !type.is_text() || find_config_type(lower_case(type.text())) != nullptr) {
    return {};
  }
  return fill(
      "is the config of a {} model. That type is not known, and the usual keys do not describe it: "
      "it has no {}. State the model as a shape, with layers, hidden, ffn, heads, kv_heads and "
      "vocab",
      {in_quotes(type.text()), key});
}

std::string other_settings_file(std::string_view text) {
  const std::string_view top = text.substr(0, sniffed_bytes);
  return first_with_sign(by_word, [top](std::string_view signs) {
    return std::ranges::any_of(split(signs, ' '),
                               [top](std::string_view word) { return top.contains(word); });
  });
}

}  // namespace shardshift
