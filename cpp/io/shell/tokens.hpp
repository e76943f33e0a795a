#pragma once

#include <string_view>

namespace shardshift::shell {

struct Token {
  std::string_view text;    // as written; empty at the end of the script
  bool is_operator = true;  // one of ; ;; & && | || ( ) or a line's end
};

// Cuts a script into words and operators, without its comments and continuation marks.
class Tokens {
 public:
  explicit Tokens(std::string_view script) : script_(script) {}

  Token next();
  // Takes a character that follows the last token with no space between.
  bool take(char letter);
  // Skips whole lines up to and including the one that holds only `delimiter`.
  void skip_here_document(std::string_view delimiter);
  [[nodiscard]] int line();

 private:
  void skip_blanks_and_comments();

  std::string_view script_;
  std::size_t at_ = 0;
  std::size_t counted_to_ = 0;
  int line_ = 1;
};

}  // namespace shardshift::shell
