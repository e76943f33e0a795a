#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "io/field.hpp"
#include "io/json.hpp"
#include "io/shell/script.hpp"

namespace shardshift {

// Whether the text has one of the flags that mark a Megatron command.
bool mentions_megatron_flag(std::string_view text);

// The flags that a script gives Megatron and its launcher. It notes which ones are asked for.
class MegatronFlags {
 public:
  explicit MegatronFlags(const shell::Script& script);

  // A flag's value as text, named without its dashes. It is absent where the value is unresolved.
  Field operator[](std::string_view name);
  // Given, whatever its value.
  bool has(std::string_view name);
  bool is_unresolved(std::string_view name);
  int integer_or(std::string_view name, int fallback, int most);
  bool is(std::string_view name, std::string_view value);

  [[nodiscard]] bool empty() const { return flags_.empty(); }
  [[nodiscard]] std::vector<std::string> ignored() const;
  // On the flags asked for that are unresolved, or are given twice with different values.
  [[nodiscard]] std::vector<std::string> warnings() const;

 private:
  struct Flag {
    std::string name;
    std::string value;
    bool conflicts = false;
    bool asked_for = false;
    bool valued = false;  // its value was asked for, not only its presence
  };

  void add_all(const shell::Words& command);
  void add(std::string name, std::string_view value);
  Flag* find(std::string_view name);

  std::vector<Flag> flags_;
  Json values_ = Json::object();
};

}  // namespace shardshift
