#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "results/test.h"

namespace tcid {

// By GpuMode, the outcome of a model's tests that a run does not name.
using UnnamedOutcomes = std::array<Outcome, 3>;

// A test that goes by another key from some run on.
struct Rename {
  TestKey now;
  TestKey before;
};

// What every test did in one run, as columns. A test's history is its result in each run's columns.
//
// Tests that were first seen together have neighbouring ids, so the column of tests is kept as ranges of ids.
class RunResults {
 public:
  // Results of one model, cell and GPU mode whose names have consecutive ids.
  struct Range {
    TestKey first;
    TextId suffix{};
    std::uint32_t size = 0;
    std::uint32_t row = 0;  // Of its first result.
  };

  struct Model {
    TextId name{};
    UnnamedOutcomes unnamed{};
    // Its parts of the columns.
    std::uint32_t first_range = 0;
    std::uint32_t ranges = 0;
    std::uint32_t first_message = 0;
    std::uint32_t first_rename = 0;
    std::uint32_t renames = 0;
    TextId name_before{};  // Empty unless this run renames it.

    // Of a test whose GPU mode is not known.
    Outcome OutcomeOfUnnamedTests() const;
  };

  // Tests of a model that the run lacks have the outcome `of_other_models`.
  explicit RunResults(Outcome of_other_models = Outcome::kNotRun);

  // Each test must be among `results` at most once.
  void AddModel(TextId name, UnnamedOutcomes unnamed, std::vector<TestResult> results, std::vector<Rename> renames,
                TextId name_before = TextId::kEmpty);
  void MarkMassFailure(const Model& model, TestKey test);

  std::span<const Model> models() const { return models_; }
  // A model that the run lacks has no results.
  const Model& FindModel(TextId name) const;

  // The same, for going back through the runs: `name` becomes what the model was called in the runs before.
  const Model& FollowModelBack(TextId& name) const;

  // Without the message, which takes longer to find.
  TestResult Find(const Model& model, TestKey test) const;
  TextId MessageOf(const Model& model, TestKey test) const;
  // The key that the test had in the runs before this one.
  TestKey KeyBefore(const Model& model, TestKey test) const;
  std::span<const Rename> RenamesOf(const Model& model) const;

  std::span<const Range> RangesOf(const Model& model) const {
    return std::span(ranges_).subspan(model.first_range, model.ranges);
  }

  // Without its message.
  TestResult ResultAt(const Range& range, std::uint32_t offset) const {
    const std::uint8_t bits = outcomes_[range.row + offset];
    return {.test = {TextId{NumberOf(range.first.name) + offset}, range.first.cell, range.first.mode},
            .suffix = range.suffix,
            .time = times_.empty() ? kNoTime : times_[range.row + offset],
            .outcome = static_cast<Outcome>(bits & kOutcome),
            .flaky = (bits & kFlaky) != 0,
            .is_module = (bits & kModule) != 0,
            .in_mass_failure = (bits & kInMassFailure) != 0,
            .passes_alone = (bits & kPassesAlone) != 0};
  }

  // Calls visit(const TestResult&) for each result that the model has.
  template <typename Visit>
  void ForEach(const Model& model, const Visit& visit) const {
    ForEachWith<false>(model, visit);
  }

  // The same for those that failed or were flaky.
  template <typename Visit>
  void ForEachFailureOrFlake(const Model& model, const Visit& visit) const {
    ForEachWith<true>(model, visit);
  }

  // Times are stored apart, because few questions need them. Without them, every result has kNoTime.
  const std::vector<Milliseconds>& times() const { return times_; }
  void SetTimes(std::vector<Milliseconds> times) { times_ = std::move(times); }

  template <typename Archive>
  void save(Archive& archive) const {
    archive(absent_.unnamed, Flatten(), outcomes_, renames_);
  }

  template <typename Archive>
  void load(Archive& archive) {
    Flat flat;
    archive(absent_.unnamed, flat, outcomes_, renames_);
    Unflatten(flat);
  }

 private:
  // A byte of the column of outcomes has an Outcome, and these flags.
  static constexpr std::uint8_t kOutcome = 0x07, kFlaky = 0x08, kModule = 0x10, kInMassFailure = 0x20;
  static constexpr std::uint8_t kFailureOrFlake = 0x40, kPassesAlone = 0x80;

  template <bool OnlyFailuresAndFlakes, typename Visit>
  void ForEachWith(const Model& model, const Visit& visit) const {
    std::uint32_t next_message = model.first_message;
    for (const Range& range : RangesOf(model)) {
      for (std::uint32_t offset = 0; offset < range.size; ++offset) {
        if (OnlyFailuresAndFlakes && (outcomes_[range.row + offset] & kFailureOrFlake) == 0) continue;
        TestResult result = ResultAt(range, offset);
        if (IsFailing(result.outcome) || result.flaky) result.message = TextId{messages_[next_message++]};
        visit(result);
      }
    }
  }

  // Null if the run does not name the test.
  const Range* RangeWith(const Model& model, TestKey test) const;
  // The models, ranges and messages as columns of small numbers, which compress far better.
  using Flat = std::array<std::vector<std::int32_t>, 12>;
  Flat Flatten() const;
  void Unflatten(const Flat& flat);

  Model absent_;
  std::vector<Model> models_;  // By the id of their name.
  std::vector<Range> ranges_;  // Within a model, by GPU mode, cell and name.
  std::vector<std::uint8_t> outcomes_;
  std::vector<Milliseconds> times_;      // Empty if no test has one.
  std::vector<std::uint32_t> messages_;  // The id of each failure's and each flake's.
  std::vector<Rename> renames_;          // Within a model, by the new key.
};

}  // namespace tcid
