#include <utility>
#include <vector>

#include "api/commands.hpp"
#include "api/live/control_session.hpp"

namespace shardshift::api {

// For a caller that cannot keep an object in the engine. Each call searches afresh.
Json control_command(const Field& request, const Host& host) {
  constexpr int max_observations = 10'000;
  request.allow_only({"scenario", "phases", "state", "observations"});
  const std::vector<Field> observations = request["observations"].items(max_observations);
  ControlSession session(request);
  Json answers = Json::array();
  for (std::size_t line = 0; line < observations.size(); ++line) {
    host.progress.count(line, observations.size(), "observations answered");
    answers.push(session.answer(observations[line].named("")));
  }
  return Json::object({{"answers", std::move(answers)}, {"state", session.state()}});
}

}  // namespace shardshift::api
