#pragma once

#include <string_view>
#include <vector>

#include "io/tables/column.hpp"
#include "io/tables/header.hpp"

namespace shardshift {

// The headings of a table of documents' lengths, or the keys of a record of one, with those that
// show a table to be of something else. `chosen`, if not empty, is the user's heading for the
// lengths, and the columns refer to it.
std::vector<Column> length_columns(std::string_view chosen = {});

// The column that holds each row's length; empty where there is none.
std::string_view length_column_of(const Header& header);

// The column that holds how many documents each row stands for; empty where each is one.
std::string_view count_column_of(const Header& header);

}  // namespace shardshift
