// The native engine as a filter: each line of input is "COMMAND REQUEST", and gets a line of JSON.
#include <iostream>
#include <string>

#include "api/api.hpp"

int main() {
  std::string command;
  std::string request;
  while (std::cin >> command && std::getline(std::cin, request)) {
    std::cout << shardshift::api::call(shardshift::api::all_commands(), command, request) << '\n';
  }
}
