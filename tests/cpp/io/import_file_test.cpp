#include "io/import/import_file.hpp"

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "support/input_error.hpp"

using namespace shardshift;

TEST_CASE("a file that cannot be imported is called what it is") {
  const std::pair<const char*, const char*> files[]{
      {R"({"model": "llama-3.1-8b", "cluster": {"gpus": 8}})", "a scenario without its version"},
      {R"({"gradient_clipping": 1, "steps_per_print": 10})", "a DeepSpeed config"},
      {R"({"peft_type": "LORA", "base_model_name_or_path": "acme/tiny"})",
       "base model, \"acme/tiny\""},
      {R"({"tokenizer_class": "Tiny", "model_max_length": 8192})", "a tokenizer's config"},
      {R"({"version": "1.0", "added_tokens": [], "model": {"type": "BPE"}})", "a tokenizer"},
      {R"({"do_sample": true, "eos_token_id": 2})", "a generation config"},
      {R"({"metadata": {}, "weight_map": {}})", "the index of a checkpoint"},
      {R"({"dim": 64, "n_layers": 2, "n_heads": 2, "vocab_size": 99})", "a params.json"},
      {R"({"model_type": "falcon", "hidden_size": 64, "num_attention_heads": 2,
           "num_hidden_layers": 2, "vocab_size": 99, "multi_query": true})",
       "the config of a \"falcon\" model"},
      {R"({"name": "tiny"})", "is no config.json"},
      {R"([{"seq": 4096, "tokens": 1e9}])", "a JSON list"},
      {"compute_environment: LOCAL_MACHINE\nnum_processes: 8", "YAML or TOML"},
      {"<!DOCTYPE html><html>", "a web page"},
      {"version https://git-lfs.github.com/spec/v1", "a Git LFS pointer"},
      {"PK\x03\x04", "a workbook"},
  };
  for (const auto& [text, what] : files) {
    const Json request = Json::object({{"file", text}});
    const std::string error = testing::error_of([&] {
      import_file(Field(request)["file"], Field(request)["name"], Json::object({{"version", 1}}));
    });
    CHECK_THAT(error, Catch::Matchers::StartsWith("file: is ") &&
                          Catch::Matchers::ContainsSubstring(what));
  }
}
