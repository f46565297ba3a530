#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "results/time.h"
#include "text/pattern.h"
#include "text/strings.h"

namespace tcid::text {

// Collects values so that no two lists of them give the same bytes, and hashes those.
class Hasher {
 public:
  template <typename... Values>
  void Add(const Values&... values) {
    (AddOne(values), ...);
  }

  std::uint64_t hash() const { return Fingerprint(bytes_); }

 private:
  template <typename Number>
  requires std::is_arithmetic_v<Number> || std::is_enum_v<Number>
  void AddOne(Number number) { bytes_.append(reinterpret_cast<const char*>(&number), sizeof number); }

  void AddOne(std::string_view text) {
    AddOne(text.size());
    bytes_ += text;
  }

  void AddOne(Duration duration) { AddOne(duration.count()); }
  void AddOne(Time time) { AddOne(time.time_since_epoch()); }
  void AddOne(const Pattern& pattern) { AddOne(pattern.expression()); }

  template <typename Value>
  void AddOne(const std::optional<Value>& value) {
    AddOne(value.has_value());
    if (value) AddOne(*value);
  }

  template <typename Value>
  void AddOne(const std::vector<Value>& values) {
    AddOne(values.size());
    for (const Value& value : values) AddOne(value);
  }

  std::string bytes_;
};

template <typename... Values>
std::uint64_t HashOf(const Values&... values) {
  Hasher hasher;
  hasher.Add(values...);
  return hasher.hash();
}

}  // namespace tcid::text
