#pragma once

#include <string>
#include <string_view>

#include "api/api.hpp"
#include "io/field.hpp"

namespace shardshift::testing {

// A command's reply, to read as fields.
class Reply {
 public:
  Reply(std::string_view command, std::string_view request)
      : document_(Json::parse(api::call(api::all_commands(), command, request), "reply")) {}

  Field operator[](std::string_view key) const {
    if (!error().empty()) {
      Field(document_).fail(error());
    }
    return Field(document_)["result"][key];
  }

  // Empty where the command gave a result.
  [[nodiscard]] std::string error() const {
    const Field message = Field(document_)["error"]["message"];
    return message ? std::string(message.text()) : "";
  }

 private:
  Json document_;
};

inline double number_of(const Field& field) { return field.number(-1e300, 1e300); }

}  // namespace shardshift::testing
