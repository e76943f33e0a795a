#include "api/api.hpp"

#include <new>
#include <vector>

#include "api/error_json.hpp"
#include "base/input_error.hpp"
#include "io/field.hpp"

namespace shardshift::api {
namespace {

const Command& find_command(std::span<const Command> table, std::string_view name) {
  std::vector<std::string_view> names;
  for (const Command& command : table) {
    names.push_back(command.name);
  }
  const Json given(name);
  return table[Field(given, "command").index_in(names)];
}

}  // namespace

std::string call(std::span<const Command> table, std::string_view command,
                 std::string_view request_json, const Host& host) {
  try {
    const Command& found = find_command(table, command);
    const Json request = Json::parse(request_json, "request");
    if (!Field(request).is_object()) {
      throw InputError("request", "must be a JSON object");
    }
    std::string reply = Json::object({{"result", found.run(Field(request), host)}}).dump();
    host.progress(1);
    return reply;
  } catch (const InputError& error) {
    return error_json(error).dump();
  } catch (const std::bad_alloc&) {
    return error_json(InputError("request", "needs more memory than there is")).dump();
  }
}

}  // namespace shardshift::api
