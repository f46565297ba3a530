#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace tcid {

// What a bisection of a new failure found, by `bisect` or in the transformers CI. It holds no person's name or login.
struct Verdict {
  // The store keeps these numbers: only append.
  enum class Kind : std::uint8_t {
    kNoCulprit,
    kFlaky,
    kCulprit,
    kMachine,  // The test now fails on the last good commit too, so something outside the repository has changed.
  };
  static constexpr std::array<std::string_view, 4> kKindNames{"no_culprit", "flaky", "culprit", "machine"};

  Kind kind = Kind::kNoCulprit;
  std::string commit;    // The culprit, in hex digits. Empty for the other kinds.
  int pull_request = 0;  // The one that brought the culprit. 0 if it is not known.
  // Its address, if that is known. It is not stored: see history::WithRepository.
  std::string repository;

  // A culprit says the most. Of the other kinds, a later one says more.
  bool SaysMoreThan(const Verdict& other) const {
    return other.kind != Kind::kCulprit && (kind == Kind::kCulprit || kind > other.kind);
  }

  bool operator==(const Verdict&) const = default;
};

struct BisectedTest {
  std::string model;
  std::string test;  // The transformers CI's are cut at their first space.
  Verdict verdict;

  bool operator==(const BisectedTest&) const = default;
};

}  // namespace tcid
