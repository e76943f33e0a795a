#pragma once

#include <string_view>

#include "io/field.hpp"
#include "io/import/config_types.hpp"
#include "io/json.hpp"

namespace shardshift {

// A config as its model type sees it: only that type's keys, under any of their spellings, and
// with its defaults.
class ConfigKeys {
 public:
  ConfigKeys(Field config, const ConfigType& type);

  // `key` is a short name such as "hidden", or a key that has one spelling.
  Field operator[](std::string_view key) const;
  // 0 where it is absent or null.
  [[nodiscard]] int size(std::string_view key, int most) const;
  [[nodiscard]] bool flag(std::string_view key) const;

 private:
  Field config_;
  Json defaults_ = Json::object();
};

}  // namespace shardshift
