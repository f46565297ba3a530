#include "runs/merge/cells.h"

#include <fmt/format.h>

#include <array>
#include <map>
#include <numeric>

#include "text/random_parts.h"

namespace tcid::runs {
namespace {

// What can tell tests of one id apart, in the order in which it is tried.
constexpr std::array<std::string (*)(const JunitTest&, const JunitRun&), 7> kDistinctions{
    [](const JunitTest& test, const JunitRun&) { return fmt::format("{}", fmt::join(test.file->cell.platform, "-")); },
    [](const JunitTest& test, const JunitRun&) { return text::WithoutRandomParts(std::string(test.suite().name)); },
    [](const JunitTest& test, const JunitRun&) { return ParentSuitesOf(test); },
    [](const JunitTest& test, const JunitRun& run) { return text::WithoutRandomParts(run.SourceFileOf(test)); },
    [](const JunitTest& test, const JunitRun&) { return test.file->cell.folder; },
    [](const JunitTest& test, const JunitRun&) { return test.file->cell.stem; },
    [](const JunitTest& test, const JunitRun&) { return StableHostOf(test); },
};

class CellNamer {
 public:
  CellNamer(std::span<const TestRecords* const> tests, const JunitRun& run) : tests_(tests), run_(run) {
    for (const TestRecords* test : tests) names_.push_back({PlatformCellOf(*test->first().file)});
  }

  std::vector<CellName> Name() && {
    std::vector<std::size_t> all(tests_.size());
    std::iota(all.begin(), all.end(), 0);
    TellApart(all, 0);
    return std::move(names_);
  }

 private:
  void TellApart(const std::vector<std::size_t>& alike, std::size_t distinction) {
    if (alike.size() < 2 || distinction == kDistinctions.size()) {
      int number = 0;
      for (const std::size_t index : alike) names_[index].number = ++number;
      return;
    }
    std::map<std::string, std::vector<std::size_t>> groups;
    for (const std::size_t index : alike)
      groups[kDistinctions.at(distinction)(tests_[index]->first(), run_)].push_back(index);
    for (const auto& [name, group] : groups) {
      const std::string suffix = groups.size() > 1 && !name.empty() ? fmt::format(" [{}]", name) : "";
      for (const std::size_t index : group) {
        names_[index].suffix += suffix;
        if (distinction > 0) names_[index].cell += suffix;
      }
      TellApart(group, distinction + 1);
    }
  }

  const std::span<const TestRecords* const> tests_;
  const JunitRun& run_;
  std::vector<CellName> names_;
};

}  // namespace

std::string PlatformCellOf(const JunitFile& file) {
  return file.cell.platform.empty() ? "" : fmt::format(" [{}]", fmt::join(file.cell.platform, "-"));
}

std::vector<CellName> NameCells(std::span<const TestRecords* const> tests, const JunitRun& run) {
  return CellNamer(tests, run).Name();
}

}  // namespace tcid::runs
