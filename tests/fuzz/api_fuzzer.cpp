// The engine's one boundary. An input is a command's name, a line break, and the request.
#include <algorithm>

#include "api/api.hpp"
#include "fuzzing.hpp"

namespace shardshift::fuzzing {

void try_input(std::string_view text) {
  const std::size_t end = std::min(text.find('\n'), text.size());
  const std::string reply = api::call(api::all_commands(), text.substr(0, end), text.substr(end));
  require(reply.starts_with(R"({"result":)") || reply.starts_with(R"({"error":{"field":)"),
          "the reply is a result or an error");
  // A number that is not finite is written as null, which these never are.
  for (const std::string_view member :
       {R"("tokens_per_s":null)", R"("amount":null)", R"("total_params":null)"}) {
    require(reply.starts_with(R"({"error")") || !reply.contains(member), "the figures are finite");
  }
}

}  // namespace shardshift::fuzzing
