#include "runs/merge/junit_run.h"

#include <algorithm>
#include <map>

#include "runs/merge/junit_model.h"
#include "text/hasher.h"

namespace tcid::runs {
namespace {

// Playwright names a suite and its classes after the spec file, and puts the project in `hostname`. Vitest writes the
// same names, with the machine there.
bool HostnameIsProject(const Report& report, const Record& record, text::Texts& texts) {
  static const text::Pattern kScript(R"(\.[cm]?[jt]sx?$)");
  const JunitSuite& suite = report.junit_suites[record.group];
  return !suite.hostname.empty() && kScript.IsFoundIn(suite.name) &&
         record.ClassnameIn(texts.Get(record.name)) == suite.name && !text::Contains(report.title, "vitest") &&
         !sources::IsRunnerName(suite.hostname);
}

std::vector<SuiteOfTest> SuitesOf(const RunPart& part, text::Texts& texts) {
  const Report& report = part.report;
  std::vector<SuiteOfTest> suites;
  for (const JunitSuite& suite : report.junit_suites) {
    std::string_view file = suite.file;
    if (file.empty() && !suites.empty()) file = suites.at(suite.parent).file;
    // Under Cypress only the first suite names the spec file.
    if (file.empty() && suites.size() > 1) file = suites[1].file;
    suites.push_back(
        {.name = StableSuiteName(suite.name), .file = file, .file_id = texts.Add(text::Texts::Kind::kName, file)});
  }
  std::vector<bool> seen(suites.size());
  for (const Record& record : report.records) {
    if (seen.at(record.group)) continue;
    seen[record.group] = true;
    if (HostnameIsProject(report, record, texts))
      suites[record.group].project = report.junit_suites[record.group].hostname;
  }
  for (SuiteOfTest& suite : suites) {
    suite.context = text::HashOf(suite.name, suite.project, part.place.model, report.header.format, part.model_pattern);
  }
  return suites;
}

void FindSameIdTests(JunitRun& run) {
  std::size_t count = 0;
  for (const JunitFile& file : run.files) count += file.tests.size();
  struct Seen {
    JunitTest* first = nullptr;
    std::uint32_t group = 0;
  };
  HashTable<Seen> seen;
  seen.Reserve(count);
  for (JunitFile& file : run.files) {
    const std::uint64_t labels = text::HashOf(file.part->place.model, file.part->place.mode);
    for (JunitTest& test : file.tests) {
      Seen& same = seen.Add(JoinHash(labels, NumberOf(test.name.id)), {&test});
      if (same.first == &test) continue;
      if (!std::exchange(same.first->shares_id, true)) {
        same.group = static_cast<std::uint32_t>(run.same_id_groups.size());
        run.same_id_groups.push_back({same.first});
      }
      test.shares_id = true;
      run.same_id_groups[same.group].push_back(&test);
    }
  }
}

}  // namespace

std::int64_t JunitTest::attempt() const {
  constexpr std::int64_t kMoreThanAnyRetry = 2000;
  return (file->part->place.attempt * kMoreThanAnyRetry + file->cell.retry) * kMoreThanAnyRetry + record->retry -
         earlier_tries();
}

std::size_t JunitFile::CountRan() const {
  return std::ranges::count_if(tests, [](const JunitTest& test) { return !test.dropped && test.ran(); });
}

JunitRun::JunitRun(const std::vector<RunPart>& parts, text::Texts& all_texts, JunitNames& names) : texts(all_texts) {
  names.BeginRun();
  std::multimap<std::string_view, const RunPart*> by_path;
  for (const RunPart& part : parts) {
    if (HasCases(part.report.header.format)) by_path.emplace(part.path, &part);
  }
  for (const auto& [path, part] : by_path) {
    JunitFile& file = files.emplace_back(JunitFile{part, sources::Cell(part->place.job), SuitesOf(*part, texts)});
    file.cell_hash = text::HashOf(file.cell.words, part->place.stated ? part->place.stated->job : "");
    file.tests.reserve(part->report.records.size());
    for (const Record& record : part->report.records) {
      JunitTest& test = file.tests.emplace_back(JunitTest{&file, &record});
      test.marked_flaky = record.flaky;
      test.name = names.Of(test, texts);
    }
  }
  FindSameIdTests(*this);
}

std::string JunitRun::ClassnameOf(const JunitTest& test) const {
  return std::string(test.record->ClassnameIn(texts.Get(test.record->name)));
}

std::string JunitRun::NameOf(const JunitTest& test) const {
  return std::string(test.record->NameIn(texts.Get(test.record->name)));
}

std::string JunitRun::SourceFileOf(const JunitTest& test) const {
  static const text::Pattern kAbsolute(R"(^(?:\w:)?[/\\](?:.*[/\\])?((?:[^/\\]*[/\\]){2}[^/\\]*)$)");
  std::string stated =
      test.record->file == TextId::kEmpty ? std::string(test.suite().file) : texts.Get(test.record->file);
  const auto absolute = stated.empty() ? std::nullopt : kAbsolute.Find(stated);
  return absolute ? std::string((*absolute)[1]) : stated;
}

}  // namespace tcid::runs
