#include <cmath>
#include <string>

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "base/text.hpp"
#include "io/import/import_file.hpp"
#include "support/input_error.hpp"

using namespace shardshift;
using Catch::Matchers::ContainsSubstring;

namespace {

constexpr std::string_view long_phase =
    R"({"version": 1, "phases": [{"seq": 65536, "tokens": 1e9}]})";

ImportedFile lengths_from(std::string_view text, std::string_view choices = "{}",
                          std::string_view scenario = long_phase) {
  const Json request = Json::parse(choices, "request").set("file", text);
  return import_files(Field(request), Json::parse(scenario, "scenario"));
}

std::string documents_from(std::string_view text, std::string_view choices = "{}") {
  const ImportedFile import = lengths_from(text, choices);
  return Field(import.scenario)["phases"].at(0)["documents"].copy().dump();
}

std::string lengths_error(std::string_view text, std::string_view choices = "{}") {
  return testing::error_of([&] { lengths_from(text, choices); });
}

constexpr std::string_view as_documents = R"({"lengths_as": "documents"})";
constexpr std::string_view three_lengths = R"({"lengths":[512,20480,77]})";

}  // namespace

TEST_CASE("documents' lengths read the same from a column, a list and JSON lines") {
  for (const auto* text : {
           "tokens\n512\n20480\n77",
           "Document length (tokens)\r\n512\r\n\"20,480\"\r\n\r\n77\r\n",
           "My corpus\n\ndoc_id;length;score\na;512;0,5\nb;20k;0,25\nc;77;1\nTotal;21069;",
           "doc_id,length,num_tokens\n1,2000,512\n2,90000,20480\n3,300,77",
           ",source,length\n0,web,512.0\n1,code,20480.0\n2,web,\n3,web,0\n4,web,NaN\n5,web,77.0",
           "| url | n_tokens |\n| --- | ---: |\n| a | 512 |\n| b | 20,480 |\n| c | 77 |",
           "[512, 20480, 77]",
           "[null, 512, 20480, 77]",
           "// web\n{\"len\": 512}\n{\"len\": 20480}\n{\"len\": 77}",
           "[  512 20480\n    77]",
           R"({"lengths": [512, "20k", 77,]})",
           R"([{"id": 1, "length": 512}, {"length": 20480}, {"length": 77}])",
           "{\"n_tokens\": 512}\r\n{\"n_tokens\": 20480}\r\n\r\n{\"n_tokens\": 77}\r\n",
       }) {
    CAPTURE(text);
    CHECK(documents_from(text) == three_lengths);
  }
  CHECK(documents_from("{\"input_ids\": [5, 6]}\n{\"input_ids\": [7]}") == R"({"lengths":[2,1]})");
  CHECK(documents_from("1,024, 512, 8, 9, 10") == R"({"lengths":[1024,512,8,9,10]})");
  CHECK(documents_from("Länge\n512\n20480\n77", as_documents) == three_lengths);
  CHECK(documents_from("tokens,gpt2\n1,512\n2,20480\n3,77", R"({"column": "gpt2"})") ==
        three_lengths);
}

TEST_CASE("a histogram reads the same however its bins are written") {
  for (const auto* text : {
           "source,from_tokens,to_tokens,documents\nx,1,1024,900\nx,1025,8192,90\nx,8193,65536,10",
           "bin_start,bin_end,count\n8192,65536,10\n1,1024,900\n1024,8192,90\nTotal,,1000",
           "Min length;Max length;Docs\n1;1 024;900\n1 025;8 192;90\n8 193;65 536;10",
           "up to,samples\n1k,900\n8k,90\n64k,10",
           "length,count\n1-1k,900\n1k–8k,90\n8k to 64k,10",
           "bin,count\n\"(0, 1024]\",900\n\"(1024, 8192]\",90\n\"[8193, 65537)\",10",
           "range,documents,tokens\n≤1K,900,1M\n1K-8K,90,1M\n8K-64K,10,1M",
           "[[1, 1024, 900], [1025, 8192, 90], [8193, 65536, 10]]",
       }) {
    CAPTURE(text);
    CHECK(documents_from(text) == R"({"histogram":[[1,1024,900],[1025,8192,90],[8193,65536,10]]})");
  }
  CHECK(documents_from("length,count\n512,70000\n1024,950") ==
        R"({"histogram":[[512,512,70000],[1024,1024,950]]})");
  CHECK(documents_from("range;percent\n<1k;99,5%\n1k+;0,5%") ==
        R"({"histogram":[[1,1023,995000],[1024,2048,5000]]})");
  CHECK_THAT(Json(lengths_from("range,count\n1k+,5").warnings).dump(),
             ContainsSubstring("no upper end"));
}

TEST_CASE("lengths that could be a trace or documents say so, and follow a choice") {
  for (const auto* text : {"512\n20480\n77", "length\n512\n20480\n77", "seq\n512\n20480\n77"}) {
    CAPTURE(text);
    const ImportedFile import = lengths_from(text);
    CHECK(import.kind == FileKind::trace);
    CHECK(import.could_be == FileKind::documents);
    CHECK_THAT(Json(import.warnings).dump(), ContainsSubstring("lengths of documents"));
    CHECK(documents_from(text, as_documents) == three_lengths);
    CHECK(lengths_from(text, as_documents).warnings.empty());
  }
  CHECK(lengths_from("[512, 77]").could_be == FileKind::trace);
  for (const auto* text : {"[512, 512, 1024]", "length,count\n512,2\n1024,1"}) {
    const ImportedFile import = lengths_from(text, R"({"lengths_as": "trace"})");
    CHECK(Field(import.scenario)["workload"]["lengths"]["trace"].text() == "512x2 1024");
  }
  CHECK(lengths_from("512\n77", "{}", lengths_from("[9]").scenario.dump()).kind ==
        FileKind::documents);
}

TEST_CASE("traces and tables of phases are not taken for documents") {
  const std::pair<const char*, FileKind> files[]{
      {"step,length\n1,512\n2,812", FileKind::trace},
      {"seq,steps\n512,10\n1024,5", FileKind::trace},
      {"length,tokens\n4096,1M\n8192,2M", FileKind::phases},
      {"seq,tokens,document_length,documents\n4096,1B,512,2M", FileKind::phases},
      {"seq,hours,document_length\n4096,3,512", FileKind::phases}};
  for (const auto& [text, kind] : files) {
    CAPTURE(text);
    CHECK(lengths_from(text).kind == kind);
    CHECK(!lengths_from(text).could_be);
  }
  CHECK(lengths_from("seq,count\n512,10\n1024,5").kind == FileKind::trace);
  CHECK_THAT(lengths_error("Kontext,tokens\n4096,200B"), ContainsSubstring("no column named seq"));
}

TEST_CASE("documents go to every phase or to one, in place of what they contradict") {
  constexpr std::string_view two =
      R"({"version": 1, "workload": {"seed": 3, "lengths": {"median": 9}},
    "phases": [{"seq": 8, "tokens": 99, "document_length": 4}, {"seq": 16, "tokens": 99}]})";
  CHECK(lengths_from("[5]", "{}", two).scenario.dump() ==
        R"({"version":1,"phases":[{"seq":8,"tokens":99,"documents":{"lengths":[5]}},)"
        R"({"seq":16,"tokens":99,"documents":{"lengths":[5]}}],"workload":{"seed":3}})");
  const ImportedFile one = lengths_from("[5]", R"({"phase": 1})", two);
  CHECK(!Field(one.scenario)["phases"].at(0)["documents"]);
  CHECK(Field(one.scenario)["phases"].at(1)["documents"]);
}

TEST_CASE("many lengths become narrow bins that keep their count, tokens and attention") {
  constexpr int documents = 3000;
  std::string text = "tokens\n";
  double tokens = 0;
  double squares = 0;
  for (int at = 0; at < documents; ++at) {
    const int length = static_cast<int>(std::exp(12.0 * at / documents));
    text += std::to_string(length) + "\n";
    tokens += length;
    squares += std::pow(length, 2);
  }
  const ImportedFile import = lengths_from(text);
  double count = 0;
  for (const Field& bin :
       Field(import.scenario)["phases"].at(0)["documents"]["histogram"].items(336)) {
    const double from = bin.at(0).number(1, 1e6);
    const double to = bin.at(1).number(from, from * 17 / 16);
    const double in_bin = bin.at(2).number(1, documents);
    count += in_bin;
    tokens -= in_bin * (from + to) / 2;
    squares -= in_bin * (from * from + from * to + to * to) / 3;
  }
  CHECK(count == documents);
  // Of 40.6 million tokens, and 3.3e12 of their squares.
  CHECK(std::abs(tokens) < 4e4);
  CHECK(std::abs(squares) < 3e9);
  CHECK_THAT(import.summary, ContainsSubstring("3,000 documents: the median is 401 tokens"));
}

TEST_CASE("bad lengths are refused by their place and cause") {
  const std::pair<const char*, const char*> files[]{
      {"tokens\n512\n-3", "lengths, row 3, column tokens: must be at least 0"},
      {"tokens\n512\n7.5", "row 3, column tokens: must be a whole number"},
      {"tokens\n0\n0", "no document with a length above 0"},
      {"[]", "no document"},
      {R"([512, "many"])", "lengths[1]: "},
      {"{\"length\": 5}\n{\"size\": 6}", "lengths, line 2, length: is missing"},
      {"{\"text\": \"a\"}\n{\"text\": \"b\"}", "Tokenize them"},
      {"from,to,count\n1,100,5\n50,200,5", "bins that overlap: 1 to 100, and 50 to 200"},
      {"from,to,count\n100,1,5", "row 2: has a bin from 100 down to 1"},
      {"length,bytes\n1-100,5", "no column that counts"},
  };
  for (const auto& [text, cause] : files) {
    CAPTURE(text);
    CHECK_THAT(lengths_error(text), ContainsSubstring(cause));
  }
  CHECK_THAT(lengths_error("a,b\n1,512\n2,77", as_documents), ContainsSubstring(R"("a", "b")"));
  CHECK_THAT(lengths_error("a,b\n1,512", R"({"column": "c"})"), ContainsSubstring("columns c"));
  CHECK_THAT(lengths_error("[5]", R"({"phase": 1})"),
             ContainsSubstring("phase: must be at most 0"));
  CHECK_THAT(lengths_error(R"({"version": 1})", as_documents),
             ContainsSubstring("file of lengths"));
}
