#pragma once

// A test, and what it did in one run.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>
#include <string_view>

#include "results/counts.h"
#include "results/text_list.h"

namespace tcid {

// One test of a model, in one cell of the matrix and one GPU mode.
struct TestKey {
  TextId name{};
  TextId cell{};  // Such as " [linux]". Empty if the run has no matrix.
  GpuMode mode = GpuMode::kUnknown;

  bool IsSameInAnyMode(const TestKey& other) const { return name == other.name && cell == other.cell; }
  auto operator<=>(const TestKey&) const = default;
};

// The id that outputs show for a test: its name, and as much of its cell as tells it from the run's other tests.
struct ShownId {
  TextId name{};
  TextId suffix{};

  auto operator<=>(const ShownId&) const = default;
};

// The transformers CI cuts some test ids at their first space. In JUnit a title can be a whole sentence.
enum class TestIdForm : std::uint8_t { kWhole, kMayBeCut };

// An id as model_results.json has it: test_p[a b] is test_p[a there.
inline std::string_view CutId(std::string_view id) { return id.substr(0, id.find(' ')); }

// The first four are a Status. The others are for a test that the run does not name.
enum class Outcome : std::uint8_t {
  kPassed,
  kSkipped,
  kFailed,
  kError,
  kNotFailed,  // The job was complete, but its files name only the failures.
  kNotRun,     // The job was complete and names its passes, or the run has no such model.
  kNoResult,   // The job or the run was incomplete.
};

std::string_view Name(Outcome outcome);  // "passed", "not_failed" and so on.
inline Outcome OutcomeOf(Status status) { return static_cast<Outcome>(status); }
inline bool IsFailing(Outcome outcome) { return outcome == Outcome::kFailed || outcome == Outcome::kError; }
inline bool IsNamed(Outcome outcome) { return outcome < Outcome::kNotFailed; }

// A test's time as a whole number, which packs into far fewer bytes than a double does.
using Milliseconds = std::int32_t;
inline constexpr Milliseconds kNoTime = -1;

inline Milliseconds ToMilliseconds(std::optional<double> seconds) {
  if (!seconds || !(*seconds >= 0)) return kNoTime;
  return static_cast<Milliseconds>(
      std::lround(std::min<double>(*seconds * 1000, std::numeric_limits<Milliseconds>::max())));
}

inline std::optional<double> ToSeconds(Milliseconds time) {
  return time == kNoTime ? std::nullopt : std::optional(time / 1000.0);
}

struct TestResult {
  TestKey test;
  TextId suffix{};
  TextId message{};  // Of a failure, also of one that a retry made up for.
  TextId file{};     // The source file that its report names. RunResults does not keep it.
  Milliseconds time = kNoTime;
  Outcome outcome = Outcome::kNotRun;
  bool flaky = false;              // It both passed and failed within the run.
  bool is_module = false;          // It stands for a module, a package or a class, and is named only when that fails.
  bool in_mass_failure = false;    // It began to fail in one, or passed on a retry of one.
  bool passes_alone = false;       // It passed on a retry, and counts as failed. See analysis/reruns.h.
  std::uint8_t failed_reruns = 0;  // Of a failure, the later attempts in which it failed too. RunResults drops this.

  ShownId shown() const { return {test.name, suffix}; }
  // Takes in another GPU mode of the same run. A failure outweighs a pass, and a pass a skip. The longer time stays.
  void Merge(const TestResult& other);
};

}  // namespace tcid
