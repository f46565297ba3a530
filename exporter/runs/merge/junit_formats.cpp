#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <span>
#include <utility>

#include "runs/merge/junit_run.h"
#include "text/pattern.h"
#include "text/strings.h"

namespace tcid::runs {
namespace {

// "tests test cart py test total" of "tests/test_cart.py::test_total". Of a long name only the end.
std::string WordsOfName(std::string_view name) {
  constexpr std::size_t kLongest = 256;
  static const text::Pattern kBetweenWords(R"(^\d+ - |[^\pL\pN]+)");  // Perl's JUnit starts with TAP's number.
  static const text::Pattern kParameters(R"((\w)\[.*\]$)");           // pytest's CTRF can leave them out.
  std::string words = text::Lowercase(name);
  kParameters.ReplaceAll(words, R"(\1)");
  kBetweenWords.ReplaceAll(words, " ");
  const std::string_view trimmed = text::Trim(words);
  return std::string(trimmed.substr(trimmed.size() - std::min(trimmed.size(), kLongest)));
}

// CTRF and TAP have titles and file names where the others have classes. A Go package may be given by its end.
bool MayHaveOneClass(const JunitTest& a, const JunitTest& b, const JunitRun& run) {
  const auto has_class = [](const JunitTest& it) {
    return it.format() != Format::kCtrf && it.format() != Format::kTap;
  };
  if (!has_class(a) || !has_class(b)) return true;
  const std::string a_words = WordsOfName(run.ClassnameOf(a));
  const std::string b_words = WordsOfName(run.ClassnameOf(b));
  return a_words.ends_with(b_words) || b_words.ends_with(a_words);
}

bool AreOfOneJob(const JunitFile& a, const JunitFile& b) {
  const auto labels = [](const JunitFile& it) {
    return std::tie(it.part->place.attempt, it.cell.retry, it.part->place.mode, it.part->place.model);
  };
  return labels(a) == labels(b) && !OnDifferentPlatforms(a.cell, b.cell);
}

bool IsLeaf(const JunitTest& test) { return !test.dropped && !test.is_container(); }
bool IsMostOf(const JunitFile& file, std::int64_t count) {
  return 3 * count > 2 * std::ranges::count_if(file.tests, IsLeaf);
}

// The tests of the formats that are kept, each of which can be matched once.
class KeptTests {
 public:
  explicit KeptTests(const JunitRun& run) : run_(run) {}

  void Add(JunitTest& test) { by_name_[WordsOfName(run_.NameOf(test))].push_back(&test); }

  // A test whose name is the end of `other`'s class and name, the longest first. Null if there is none.
  JunitTest* Take(const JunitTest& other) {
    const std::string words = WordsOfName(fmt::format("{} {}", run_.ClassnameOf(other), run_.NameOf(other)));
    for (std::string_view end = words; !end.empty(); end.remove_prefix(std::min(end.find(' '), end.size() - 1) + 1)) {
      const auto named = by_name_.find(end);
      if (JunitTest* test = named == by_name_.end() ? nullptr : TakeFrom(named->second, other)) return test;
    }
    return nullptr;
  }

  bool HasFailureIn(const std::set<const JunitFile*>& files) const {
    const auto is_failure = [&](const JunitTest* test) {
      return IsFailing(test->status()) && files.contains(test->file);
    };
    return std::ranges::any_of(by_name_,
                               [&](const auto& named) { return std::ranges::any_of(named.second, is_failure); });
  }

 private:
  JunitTest* TakeFrom(std::vector<JunitTest*>& tests, const JunitTest& other) {
    constexpr std::size_t kMostTried = 1000;  // The work grows with the square of their number.
    for (JunitTest*& test : std::span(tests).last(std::min(tests.size(), kMostTried))) {
      if (IsFailing(test->status()) != IsFailing(other.status()) || !AreOfOneJob(*test->file, *other.file) ||
          !MayHaveOneClass(*test, other, run_)) {
        continue;
      }
      JunitTest* taken = std::exchange(test, tests.back());
      tests.pop_back();
      return taken;
    }
    return nullptr;
  }

  const JunitRun& run_;
  std::map<std::string, std::vector<JunitTest*>, std::less<>> by_name_;
};

void DropMatchedTests(JunitFile& file, KeptTests& kept, JunitRun& run) {
  std::map<std::string_view, std::vector<std::pair<JunitTest*, JunitTest*>>> by_kept_path;
  std::int64_t matched = 0;
  for (JunitTest& test : file.tests) {
    JunitTest* same = IsLeaf(test) ? kept.Take(test) : nullptr;
    if (same == nullptr) continue;
    by_kept_path[same->file->part->path].emplace_back(same, &test);
    ++matched;
  }
  const bool is_second_format = IsMostOf(file, matched);
  std::set<const JunitFile*> kept_files;
  for (const auto& [path, pairs] : by_kept_path) {
    const JunitFile& kept_file = *pairs.front().first->file;
    if (!is_second_format && !IsMostOf(kept_file, std::ssize(pairs))) {
      for (const auto& [same, test] : pairs) kept.Add(*same);
      continue;
    }
    for (const auto& [same, test] : pairs) {
      same->marked_flaky |= test->marked_flaky;
      test->dropped = true;
    }
    kept_files.insert(&kept_file);
    run.notes.push_back(fmt::format("{} has {} of {} in another format: each counts once.", file.part->path,
                                    text::Plural(std::ssize(pairs), "test"), path));
  }
  if (!is_second_format) return;
  // A package that did not build is a test with a made-up name in JUnit, so it has no match.
  const bool has_other_failure = kept.HasFailureIn(kept_files);
  for (JunitTest& test : file.tests) {
    if (test.is_container() && (has_other_failure || !IsFailing(test.status()))) test.dropped = true;
  }
}

}  // namespace

void DropSecondFormats(JunitRun& run) {
  std::map<Format, std::vector<JunitFile*>> by_format;  // JUnit is the first.
  for (JunitFile& file : run.files) by_format[file.part->report.header.format].push_back(&file);
  if (by_format.size() < 2) return;
  for (auto second = std::next(by_format.begin()); second != by_format.end(); ++second) {
    KeptTests kept(run);
    for (JunitFile& file : run.files) {
      for (JunitTest& test : file.tests) {
        if (test.format() < second->first && IsLeaf(test)) kept.Add(test);
      }
    }
    for (JunitFile* file : second->second) DropMatchedTests(*file, kept, run);
  }
}

}  // namespace tcid::runs
