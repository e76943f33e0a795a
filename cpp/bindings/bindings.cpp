#include <emscripten/bind.h>
#include <emscripten/emscripten.h>
#include <emscripten/val.h>

#include <string>

#include "api/api.hpp"

namespace {

namespace api = shardshift::api;

EMSCRIPTEN_DECLARE_VAL_TYPE(OnProgress);

// SHARDSHIFT_COMMANDS names the table of this module, and the linker drops all that it leaves out.
std::string call(const std::string& command, const std::string& request_json,
                 const OnProgress& on_progress) {
  const api::Host host{
      .now_seconds = [] { return emscripten_get_now() / 1000; },
      .progress = shardshift::Progress::reporting_to(
          [&on_progress](const shardshift::ProgressReport& report) {
            on_progress(report.fraction, report.done, report.total, std::string(report.units));
          }),
  };
  return api::call(api::SHARDSHIFT_COMMANDS(), command, request_json, host);
}

}  // namespace

EMSCRIPTEN_BINDINGS(shardshift) {
  emscripten::register_type<OnProgress>(
      "(fraction: number, done: number, total: number, units: string) => void");
  emscripten::function("call(command, request_json, progress)", &call);
}
