#include <cstdio>

#include "api/api.hpp"

int main() {
  namespace api = shardshift::api;
  const auto* request = R"({"scenario": {"version": 1, "cost_model": "teaching"}})";
  std::puts(api::call(api::all_commands(), "plan", request).c_str());
}
