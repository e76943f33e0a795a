#pragma once

#include "io/field.hpp"
#include "io/logs/log_reader.hpp"

namespace shardshift {

// A log's digest, as a link holds it. Its points are rounded to five digits.
Json to_json(RunLog log);
bool is_log_digest(const Field& document);
RunLog read_log_digest(const Field& document);

// A reader between two pieces of a log, exactly.
Json to_json(LogReader reader);
LogReader read_log_reader(const Field& document);

}  // namespace shardshift
