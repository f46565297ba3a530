#include "runs/merge/junit_tests.h"

#include <fmt/format.h>

#include <algorithm>

#include "results/limits.h"
#include "runs/merge/cells.h"
#include "runs/merge/junit_run.h"
#include "runs/merge/merge_rule.h"
#include "runs/merge/overlaps.h"
#include "text/strings.h"

namespace tcid::runs {
namespace {

// JUnit tells all four counts.
void CountOne(Status status, Counts& counts) {
  if (!counts[Status::kSkipped] || !counts[Status::kError]) counts += Counts::Zero();
  counts.Add(status, 1);
}

// An error that stands for no test, such as a module that could not be collected, is not listed as passing once it is
// gone. So it is dropped if a later attempt of its file does not have it, and ran more than the tests that had failed.
void DropErrorsOfEarlierAttempts(JunitRun& run) {
  std::map<std::string_view, std::vector<JunitFile*>> by_job;
  for (JunitFile& file : run.files) by_job[file.part->place.job].push_back(&file);
  for (auto& [job, files] : by_job) {
    std::ranges::stable_sort(files, {}, [](const JunitFile* file) { return file->part->place.attempt; });
    for (auto earlier = files.begin(); (*earlier)->part->place.attempt < files.back()->part->place.attempt; ++earlier) {
      std::set<TextId> ran_again;
      for (auto later = earlier; later != files.end(); ++later) {
        if ((*later)->part->place.attempt == (*earlier)->part->place.attempt) continue;
        for (const JunitTest& test : (*later)->tests) {
          if (test.ran()) ran_again.insert(test.name.id);
        }
      }
      std::set<TextId> others = ran_again;
      bool has_every_pass = true;
      for (const JunitTest& test : (*earlier)->tests) {
        if (IsFailing(test.status())) others.erase(test.name.id);
        has_every_pass &= test.status() != Status::kPassed || ran_again.contains(test.name.id);
      }
      if (!has_every_pass || others.empty()) continue;
      for (JunitTest& test : (*earlier)->tests) {
        test.dropped |= (test.status() == Status::kError || test.name.is_module) && !ran_again.contains(test.name.id);
      }
    }
  }
}

// Some runners list every test in every shard, and mark those of other shards as skipped. Each shard also reports the
// modules that cannot be collected. This leaves such a test once for each platform. Returns how many it has removed.
std::size_t DropListingsOfOtherShards(const std::set<const JunitFile*>& shards, std::vector<TestRecords>& tests) {
  const auto is_only_listed = [](const TestRecords& test) {
    return std::ranges::all_of(test.records, [](const JunitTest* it) { return !it->ran() || it->name.is_module; });
  };
  std::ranges::stable_sort(
      tests, {}, [&](const TestRecords& test) { return std::pair(is_only_listed(test), !test.first().ran()); });
  std::map<std::tuple<std::vector<std::string>, std::string, std::string_view, TextId, int>, const JunitFile*>
      listed_by;
  return std::erase_if(tests, [&](const TestRecords& test) {
    const JunitTest& first = test.first();
    if (!shards.contains(first.file)) return false;
    std::string suite(first.suite().name);
    std::erase_if(suite, [](char c) { return c >= '0' && c <= '9'; });  // It may have the shard's number.
    const JunitFile* file =
        listed_by
            .try_emplace({first.file->cell.platform, suite, first.suite().file, test.id, test.occurrence}, first.file)
            .first->second;
    return file != first.file && is_only_listed(test);
  });
}

class TestCounter {
 public:
  TestCounter(JunitRun& run, std::map<std::string, ModelResult>& models) : run_(run), models_(models) {}

  std::vector<Ambiguity> CountAll() && {
    for (const JunitFile& file : run_.files) {
      const std::set<const JunitTest*> parents = ParentsOfFailures(file, run_);
      parents_.insert(parents.begin(), parents.end());
      if (parents.empty()) continue;
      run_.notes.push_back(
          fmt::format("{} has {} that failed only through a subtest: counted, but not listed as failing.",
                      file.part->path, text::Plural(std::ssize(parents), "test")));
    }
    for (const JunitFile& file : run_.files) {
      const TextId cell = NameId(PlatformCellOf(file));
      for (const JunitTest& test : file.tests) {
        if (!test.dropped && !test.shares_id) Count(MergeRecords(std::array{&test}), test.name.id, cell, {});
      }
    }
    return CountTestsThatShareIds();
  }

 private:
  std::vector<Ambiguity> CountTestsThatShareIds() {
    std::vector<std::vector<TestRecords>> by_id;
    Overlaps overlaps;
    for (const SameIdTests& same_id : run_.same_id_groups)
      overlaps.Add(by_id.emplace_back(SortIntoTests(same_id, run_)));
    std::set<const JunitFile*> shards;
    for (const JunitFile& file : run_.files) {
      if (overlaps.IsShard(file)) shards.insert(&file);
    }
    std::int64_t left_out = 0;
    for (std::vector<TestRecords>& tests : by_id) {
      if (tests.size() > 1 && run_.files.size() > 1)
        left_out += static_cast<std::int64_t>(DropListingsOfOtherShards(shards, tests));
      std::map<TextId, std::vector<const TestRecords*>> by_own_id;
      for (const TestRecords& test : tests) by_own_id[test.id].push_back(&test);
      for (auto& [id, cells] : by_own_id) CountCells(id, cells);
    }
    if (left_out > 0) {
      run_.notes.push_back(fmt::format("Shards list each other's tests: each test counts once, which leaves out {}.",
                                       text::Plural(left_out, "record")));
    }
    NoteRepeats();
    return overlaps.Ambiguities();
  }

  void CountCells(TextId id, std::vector<const TestRecords*>& cells) {
    std::ranges::stable_sort(cells, {}, &TestRecords::occurrence);
    const std::vector<CellName> names = NameCells(cells, run_);
    for (std::size_t index = 0; index < cells.size(); ++index) {
      const auto& [cell, suffix, number] = names[index];
      const std::string numbered = number > 1 ? fmt::format(" #{}", number) : "";
      const std::vector<const JunitTest*>& records = cells[index]->records;
      Count(MergeRecords(records), id, NameId(cell + numbered), NameId(suffix + numbered));
      for (std::size_t later = 1; later < records.size(); ++later) {
        const JunitTest& record = *records[later];
        if (record.ran()) ++repeats_[{record.file->part->path, record.attempt() > records.front()->attempt()}];
      }
    }
  }

  void NoteRepeats() {
    for (const auto& [path_and_is_later, count] : repeats_) {
      const auto& [path, is_later_attempt] = path_and_is_later;
      run_.notes.push_back(
          is_later_attempt
              ? fmt::format("{} is a later attempt of {}: one that both passed and failed is flaky.", path,
                            text::Plural(count, "test"))
              : fmt::format("{} repeats tests in {}: each test counts once.", path, text::Plural(count, "record")));
    }
  }

  TextId NameId(std::string_view text) { return run_.texts.Add(text::Texts::Kind::kName, text); }

  ModelResult& ModelCalled(TextId name) {
    if (last_model_.first == name) return *last_model_.second;
    ModelResult*& model = by_name_.Add(JoinHash(NumberOf(name), 0), nullptr);
    if (model == nullptr) {
      const std::string text = run_.texts.Get(name);
      // A pattern that makes a model of every test must not make a million series.
      model = models_.size() >= kMaxModels && !models_.contains(text) ? &models_["(other)"] : &models_[text];
      // JUnit names every pass and skip, so an empty list means that there were none.
      if (!model->skips) model->skips.emplace();
    }
    last_model_ = {name, model};
    return *model;
  }

  void Count(const MergedTest& merged, TextId id, TextId cell, TextId suffix) {
    const JunitTest& test = *merged.deciding;
    const Status status = test.status();
    const GpuMode mode = test.file->part->place.mode;
    ModelResult& model = ModelCalled(test.name.model);
    if (model.detailed_modes.empty() || mode != GpuMode::kUnknown) model.detailed_modes.insert(mode);
    if (!test.is_container() || IsFailing(status)) {
      CountOne(status, model.counts);
      if (mode != GpuMode::kUnknown) CountOne(status, model.by_mode[mode]);
      if (merged.seconds) model.seconds = model.seconds.value_or(0) + *merged.seconds;
      if (merged.flaky) ++model.flaky;
    }
    if (status == Status::kSkipped) {
      std::vector<Skip>& skips = model.skips.value();
      if (skips.empty() || skips.back().reason != test.record->message) skips.push_back({test.record->message, 0});
      ++skips.back().count;
    }
    if (IsFailing(status) && parents_.contains(&test)) return;
    model.results.push_back({.test = {id, cell, mode},
                             .suffix = suffix,
                             .message = IsFailing(status) ? test.record->message : merged.flake_message,
                             .file = test.record->file == TextId::kEmpty ? test.suite().file_id : test.record->file,
                             .time = ToMilliseconds(merged.seconds),
                             .outcome = OutcomeOf(status),
                             .flaky = merged.flaky,
                             .is_module = test.name.is_module,
                             .failed_reruns = static_cast<std::uint8_t>(std::min(merged.failed_reruns, UINT8_MAX))});
  }

  JunitRun& run_;
  std::map<std::string, ModelResult>& models_;
  HashTable<ModelResult*> by_name_;
  std::pair<TextId, ModelResult*> last_model_{};
  std::set<const JunitTest*> parents_;
  std::map<std::pair<std::string_view, bool>, std::int64_t> repeats_;  // By path, and whether it is a later attempt.
};

}  // namespace

void AddJunitTests(const std::vector<RunPart>& parts, text::Texts& texts, JunitNames& names,
                   std::map<std::string, ModelResult>& models, Run& run) {
  JunitRun junit(parts, texts, names);
  DropCopies(junit);
  DropSecondFormats(junit);
  DropErrorsOfEarlierAttempts(junit);
  run.ambiguities = TestCounter(junit, models).CountAll();
  std::ranges::move(junit.notes, std::back_inserter(run.notes));
}

}  // namespace tcid::runs
