#pragma once

#include <string>
#include <string_view>

#include "control/learn/job_controller.hpp"
#include "io/field.hpp"

namespace shardshift::api {

// A JobController that is spoken to in JSON.
class ControlSession {
 public:
  static constexpr std::size_t max_line_bytes = 1 << 16;

  // From a request's `scenario`, `phases` and `state`. Bad input throws InputError.
  explicit ControlSession(const Field& request);

  // Advice, or {"error": …} for a bad observation, which changes nothing.
  Json answer(const Field& observation);
  std::string answer_line(std::string_view line);

  [[nodiscard]] std::string state() const;

 private:
  Json identity_;
  JobController controller_;
};

}  // namespace shardshift::api
