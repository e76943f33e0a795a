#include <emscripten/bind.h>

#include <optional>
#include <string>

#include "api/error_json.hpp"
#include "api/live/control_session.hpp"

namespace {

using namespace shardshift;

// A session that JavaScript keeps between lines, with all that it has searched.
class LiveSession {
 public:
  // Gives {"result": null}, or {"error": …} for bad input. The others may follow only the first.
  std::string open(const std::string& request_json) {
    try {
      const Json request = Json::parse(request_json, "request");
      Field(request).allow_only({"scenario", "phases", "state"});
      session_.emplace(Field(request));
      return R"({"result":null})";
    } catch (const InputError& error) {
      return api::error_json(error).dump();
    }
  }
  std::string answer(const std::string& line) { return session_.value().answer_line(line); }
  [[nodiscard]] std::string state() const { return session_.value().state(); }

 private:
  std::optional<api::ControlSession> session_;
};

}  // namespace

EMSCRIPTEN_BINDINGS(shardshift_control) {
  emscripten::class_<LiveSession>("ControlSession")
      .constructor<>()
      .function("open", &LiveSession::open)
      .function("answer", &LiveSession::answer)
      .function("state", &LiveSession::state);
}
