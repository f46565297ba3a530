#pragma once

// The files of one run that are JUnit or have been read into its shape, while it is worked out which of their records
// are one test.

#include <deque>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "runs/merge/junit_names.h"
#include "runs/merge/merge.h"
#include "sources/cell.h"

namespace tcid::runs {

// Where in its file a record stands.
struct SuiteOfTest {
  std::string_view name;  // Without a timestamp.
  std::string_view file;  // The source file, if the suite or its neighbours name one.
  TextId file_id{};
  std::string_view project;   // Playwright's browser or project.
  std::uint64_t context = 0;  // A hash of all that a TestName depends on, apart from the record.
};

struct JunitFile;

// One record.
struct JunitTest {
  const JunitFile* file = nullptr;
  const Record* record = nullptr;
  TestName name;
  bool dropped = false;       // It is a copy of another record.
  bool marked_flaky = false;  // By its record, or by a copy of that in another format.
  bool shares_id = false;     // Another record has the same id, GPU mode and `model` group.

  const SuiteOfTest& suite() const;
  const JunitSuite& stated_suite() const;
  Format format() const;
  Status status() const { return record->status; }
  bool ran() const { return status() != Status::kSkipped; }
  // Grows with each attempt that the path, the upload or the report states.
  std::int64_t attempt() const;
  // Go has a record for each try of a test. In other formats one record stands for a failure and all its retries.
  int earlier_tries() const { return format() == Format::kGoTest ? 0 : record->retry; }
  // A package, a fixture or a parent of subtests. See formats::ReportBuilder::AddContainer.
  bool is_container() const { return format() != Format::kJunit && !record->has_name; }
};

struct JunitFile {
  const RunPart* part = nullptr;
  sources::Cell cell;
  std::vector<SuiteOfTest> suites;
  std::uint64_t cell_hash = 0;  // The same for the shards, repeats and attempts of one job.
  std::vector<JunitTest> tests;

  // How many of its tests were neither skipped nor dropped.
  std::size_t CountRan() const;
};

using SameIdTests = std::vector<JunitTest*>;  // In the order of their files and records.

// Everything in it points into itself and the parts, which must outlive it.
struct JunitRun {
  JunitRun(const std::vector<RunPart>& parts, text::Texts& all_texts, JunitNames& names);
  JunitRun(const JunitRun&) = delete;
  JunitRun& operator=(const JunitRun&) = delete;

  std::string ClassnameOf(const JunitTest& test) const;
  std::string NameOf(const JunitTest& test) const;
  // Of an absolute path only the end, because the workspace can differ from run to run.
  std::string SourceFileOf(const JunitTest& test) const;

  text::Texts& texts;
  std::deque<JunitFile> files;              // By path.
  std::vector<SameIdTests> same_id_groups;  // Each has at least two tests.
  std::vector<std::string> notes;           // For Run::notes.
};

inline const SuiteOfTest& JunitTest::suite() const { return file->suites[record->group]; }
inline const JunitSuite& JunitTest::stated_suite() const { return file->part->report.junit_suites[record->group]; }
inline Format JunitTest::format() const { return file->part->report.header.format; }

// The steps below are in junit_copies.cpp, junit_formats.cpp and junit_subtests.cpp.

// Drops each file whose records are all in other files too: a copy, a merged report, or a part of a merged report.
// Records are the same if their ids, statuses and durations are, and their suites have the same time and host.
// A merged report may have new times and hosts, if it is exactly the sum of several files.
void DropCopies(JunitRun& run);

// Many tools write one run in two formats. This drops the second record of each such test, and keeps JUnit's.
//
// The formats name a test differently, so names are compared by their words. Records are dropped only if most of a
// file's tests have a match. A failure matches only a failure, so that none can be lost.
void DropSecondFormats(JunitRun& run);

// The tests of a file that failed only because one of their subtests did.
std::set<const JunitTest*> ParentsOfFailures(const JunitFile& file, const JunitRun& run);

}  // namespace tcid::runs
