#pragma once

#include <array>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/json.hpp"

namespace shardshift {

// A place in a JSON document, to read. It knows its path, so every failure is an InputError that
// names the field and the cause. It refers to the document, and must not outlive it.
class Field {
 public:
  explicit Field(const Json& document, std::string path = "");

  // A member, which may be absent. Every member of an absent field is absent.
  Field operator[](std::string_view key) const;
  // The same place, with errors named from another path.
  [[nodiscard]] Field named(std::string path) const;
  [[nodiscard]] const std::string& path() const { return path_; }

  // Present and not null.
  explicit operator bool() const;
  [[nodiscard]] bool is_null() const;  // present, and null
  [[nodiscard]] bool is_number() const;
  [[nodiscard]] bool is_text() const;
  [[nodiscard]] bool is_array() const;
  [[nodiscard]] bool is_object() const;

  // Numbers may be written as people type them: "128k", "1.5e12", "8,192". Lengths and batches are
  // `count`s, whose k and M are binary; in a `number` they are decimal.
  [[nodiscard]] double number(double least, double most) const;
  [[nodiscard]] Count count(Count least, Count most) const;
  [[nodiscard]] int integer(int least, int most) const;
  [[nodiscard]] bool flag() const;  // true, false, 1 or 0
  [[nodiscard]] std::string_view text() const;
  [[nodiscard]] std::string name() const;  // text within limits::name_bytes
  [[nodiscard]] std::size_t index_in(std::span<const std::string_view> names) const;
  template <typename Enum>
  [[nodiscard]] Enum choice(std::span<const std::string_view> names) const {
    return static_cast<Enum>(index_in(names));
  }

  // Each of these leaves `target` alone when the field is absent.
  void read(double& target, double least, double most) const;
  void read(Count& target, Count least, Count most) const;
  void read(int& target, int least, int most) const;
  void read(bool& target) const;
  template <typename Unit>
  void read(Quantity<Unit>& target, double least, double most) const {
    read(target.value, least, most);
  }
  template <typename Enum>
  void read(Enum& target, std::span<const std::string_view> names) const {
    if (*this) {
      target = choice<Enum>(names);
    }
  }

  // An array's length, which may not pass `most`; 0 when absent.
  [[nodiscard]] int size(int most) const;
  [[nodiscard]] Field at(int index) const;
  [[nodiscard]] std::vector<Field> items(int most) const;
  [[nodiscard]] std::vector<std::string_view> keys() const;

  // Refuses a member that is not listed, and names the nearest that is.
  void allow_only(std::span<const std::string_view> known) const;
  void allow_only(std::initializer_list<std::string_view> known) const;

  [[nodiscard]] Json copy() const;
  [[noreturn]] void fail(std::string cause) const;

 private:
  Field(const nlohmann::ordered_json* value, std::string path);
  [[noreturn]] void fail_type(std::string_view wanted) const;

  const nlohmann::ordered_json* value_;
  std::string path_;
};

}  // namespace shardshift
