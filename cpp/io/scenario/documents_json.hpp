#pragma once

#include <array>

#include "domain/documents.hpp"
#include "io/fields/field_table.hpp"

namespace shardshift {

// A preset's name, or an object.
extern const std::array<FieldValues, 2> documents_forms;

Documents read_documents(const Field& field);
Json to_json(const Documents& documents);

}  // namespace shardshift
