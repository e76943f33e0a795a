#include <algorithm>

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "io/shell/script.hpp"
#include "support/input_error.hpp"

using namespace shardshift;
using Catch::Matchers::ContainsSubstring;
using shell::Words;

namespace {

// The last command, with a bar after each word and a question mark for what is unknown.
std::string last(std::string_view text) {
  const shell::Script script = shell::read_script(text);
  std::string words;
  for (const std::string& word : script.commands.empty() ? Words{} : script.commands.back()) {
    words += word + "|";
  }
  std::ranges::replace(words, shell::unknown.front(), '?');
  return words;
}

std::string error_in(const std::string& text) {
  return testing::error_of([&] { shell::read_script(text); });
}

}  // namespace

TEST_CASE("words are quoted, continued and commented as in a shell") {
  CHECK(last("run a\\ b 'c $D' \"e 'f'\" \"\" g#h # i") == "run|a b|c $D|e 'f'||g#h|");
  CHECK(last("run a \\  \r\n  b\\\r\nc\r\n") == "run|a|bc|");
  CHECK(last("# it's a comment\nrun a") == "run|a|");
  CHECK(last("cat <<EOF > x\nit's data\nEOF\nrun a") == "run|a|");
}

TEST_CASE("variables and arrays are filled in") {
  CHECK(last("A='x y'; run $A \"$A\" ${A}z") == "run|x|y|x y|x|yz|");
  CHECK(last("export A=1\nA+=2\nB=$A$A run; run $B") == "run|1212|");
  CHECK(last("A=(a 'b c' # no\n d)\nA+=(e)\nrun \"${A[@]}\" ${A[@]}") ==
        "run|a|b c|d|e|a|b|c|d|e|");
  CHECK(last("A=; run ${A:-1} ${A-2} ${B:=3} $B ${B:+4} ${C:+5} ${1:-6}") == "run|1|3|3|4|6|");
  CHECK(
      last(
          "N=4; run $((N * (2 + $N) - 2**3 / 3 % 5)) $(expr $N \\* 2) $((1 / 0)) $((2**62 * 4))") ==
      "run|22|8|?|?|");
}

TEST_CASE("nothing is run, and what only running would give is listed") {
  const std::string text = "A=$(touch x); B=$2; run $A `date` $B ${C%.*} $D/x";
  CHECK(last(text) == "run|?|?|?|?|?/x|");
  CHECK(shell::read_script(text).variables.unresolved() == Words{"$2", "A", "B", "C", "D"});
}

TEST_CASE("what is left open inside backquotes is unknown") {
  for (const std::string open : {"$(", "${", "\"", "'", "$((1"}) {
    CHECK(last("X=`expr " + open + "`; run $X") == "run|?|");
  }
}

TEST_CASE("only the branch that would be taken is read") {
  CHECK(last("N=2; if [ $N -gt 2 ]; then A=1; elif [[ $N == 2 && -z $A ]]; then A=2; else A=3; fi; "
             "run $A") == "run|2|");
  CHECK(last("if false; then if true; then A=1; else A=2; fi; else A=3; fi; run $A") == "run|3|");
  CHECK(last("S=b; case $S in\n a) A=1;;\n b|c) A=2;;\n *) A=3;;\nesac; run $A") == "run|2|");
  CHECK(last("A=1; [ $A = 2 ] && A=3; [ $A = 2 ] || A+=4; run $A") == "run|14|");
  CHECK(last("if ! [ a = b ]; then run a; fi") == "run|a|");
  CHECK(shell::read_script("A=1\nif [ -f x ]; then A=2; fi").guessed_lines == std::vector{2});
}

TEST_CASE("a command inside quotes is read too") {
  CHECK(last("A=1; srun bash -c \"python x.py --a $A\"") == "python|x.py|--a|1|");
  CHECK(last("C=\"run --a 'b|c'\"; eval $C") == "run|--a|b|c|");
}

TEST_CASE("a script past a limit is refused") {
  std::string doubling = "A=xx\n";
  std::string nested;
  for (int step = 0; step < 100; ++step) {
    doubling += "A=$A$A\n";
    nested += "${A:-";
  }
  CHECK_THAT(error_in(doubling), ContainsSubstring("expand past the limit"));
  CHECK_THAT(error_in(nested), ContainsSubstring("nested"));
  CHECK_THAT(error_in(std::string((1 << 20) + 1, 'a')), ContainsSubstring("limit of 1 MiB"));
  CHECK_THAT(error_in("a\nrun \"b\n"), ContainsSubstring("line 2 opens a quote"));
  CHECK_THAT(error_in("A=(b\n"), ContainsSubstring("line 1 opens an array"));
}
