#include "runners/report_folder.h"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <map>
#include <set>

#include "formats/parse.h"
#include "logging/log.h"
#include "runners/attempt_report.h"
#include "sources/folder/files.h"
#include "sources/folder/folder_source.h"
#include "sources/path_names.h"
#include "text/random_parts.h"

namespace tcid::runners {
namespace {

namespace fs = std::filesystem;

std::string PathOfAttempts(const FirstReport& first) {
  const std::string path = sources::SplitOffAttempt(first.path).rest;
  return first.report.header.format == Format::kJunit ? path : path + ".xml";
}

// In one step, since a daemon may be watching the folder.
Result<void> WriteWhole(const fs::path& path, const std::string& bytes) {
  const fs::path draft = path.parent_path() / ("." + path.filename().string() + ".tmp");
  std::error_code error;
  fs::create_directories(path.parent_path(), error);
  if (!error && !(std::ofstream(draft, std::ios::binary) << bytes << std::flush)) error = sources::LastSystemError();
  if (!error) fs::rename(draft, path, error);
  if (error) return Fail(Fault::kUnreadable, fmt::format("cannot write {}: {}", path.string(), error.message()));
  return {};
}

Result<std::deque<FirstReport>> ReadReports(const fs::path& path, const fs::path& folder) {
  const auto source = sources::OpenFolder({.path = path}, {});
  Result<sources::Listing> listing = source->List({});
  if (!listing) return Fail(listing.error());
  std::ranges::sort(listing->entries, {}, &sources::Entry::path);
  std::deque<FirstReport> reports;
  for (const sources::Entry& entry : listing->entries) {
    if (entry.is_archive) continue;
    const Result<Drop> drop = entry.problem ? Fail(*entry.problem) : source->Read(entry, {});
    Result<Report> report = drop.and_then(formats::Parse);
    if (!report && !IsIgnored(report.error().fault))
      logging::Warn("{}: {}", (folder / entry.path).string(), report.error().message);
    if (!report || (report->header.format != Format::kJunit && report->header.format != Format::kGoTest)) continue;
    std::error_code ignored;
    reports.push_back(
        {entry.path, std::move(*report), drop->bytes.value_or(""), fs::last_write_time(folder / entry.path, ignored)});
  }
  return reports;
}

// Where the tests that have failed are listed.
struct Listings {
  std::map<Format, std::set<std::string>> files;  // The attempts of one file count once.
  std::set<std::string> suites;
  bool has_passed_later = false;
};

std::map<std::string_view, Listings> ListingsOfFailures(const std::deque<FirstReport>& reports) {
  std::map<std::string_view, Listings> by_id;
  for (const FirstReport& file : reports) {
    for (const Record& record : file.report.records) {
      if (IsFailing(record.status)) by_id[file.report.Text(record.name)];
    }
  }
  for (const FirstReport& file : reports) {
    const std::string job = PathOfAttempts(file);
    const bool is_later = sources::SplitOffAttempt(file.path).number > 1;
    for (const Record& record : file.report.records) {
      const auto listed = by_id.find(file.report.Text(record.name));
      if (listed == by_id.end() || record.status == Status::kSkipped) continue;
      if (!IsAttemptReport(file.report)) listed->second.files[file.report.header.format].insert(job);
      listed->second.suites.insert(file.report.junit_suites.at(record.group).name);
      listed->second.has_passed_later |= is_later && record.status == Status::kPassed;
    }
  }
  return by_id;
}

}  // namespace

Result<ReportFolder> ReportFolder::Open(const fs::path& path) {
  ReportFolder opened;
  std::error_code ignored;
  opened.folder_ = fs::is_directory(path, ignored) ? path : path.parent_path();
  auto reports = ReadReports(path, opened.folder_);
  if (!reports) return Fail(reports.error().fault, fmt::format("{}: {}", path.string(), reports.error().message));
  for (const FirstReport& file : *reports) {
    const auto is_its_first = [&file](const FirstReport& it) {
      return !IsAttemptReport(it.report) && PathOfAttempts(it) == PathOfAttempts(file) && it.modified <= file.modified;
    };
    if (IsAttemptReport(file.report) && std::ranges::none_of(*reports, is_its_first)) {
      logging::Info("removing {}, which is of an earlier job", (opened.folder_ / file.path).string());
      fs::remove(opened.folder_ / file.path, ignored);
      continue;
    }
    opened.last_attempt_ = std::max(opened.last_attempt_, sources::SplitOffAttempt(file.path).number);
    opened.reports_.push_back(file);
  }
  if (!opened.reports_.empty()) return opened;
  return Fail(Fault::kForeign, fmt::format("{} has no report in JUnit or from go test -json", path.string()));
}

std::vector<Failure> ReportFolder::Failures(const TestCommand& command) const {
  const std::map<std::string_view, Listings> listings = ListingsOfFailures(reports_);
  std::vector<Failure> failures;
  std::set<std::pair<std::string_view, std::string>> seen;
  for (const FirstReport& file : reports_) {
    for (const Record& record : file.report.records) {
      if (!IsFailing(record.status) || IsAttemptReport(file.report)) continue;
      const std::string_view id = file.report.Text(record.name);
      const Listings& listed = listings.at(id);
      // gotestsum can write both formats, and JUnit is then the one that counts.
      const auto& [format, files] = *listed.files.begin();
      if (format != file.report.header.format || listed.has_passed_later) continue;
      const std::optional<ReportedTest> test = TestOf(file.report, record);
      Failure failure{&file, &record, test.value_or(ReportedTest()), text::WithoutRandomParts(std::string(id)),
                      command.IsCrash(file.report, record)};
      if (listed.suites.size() == 1) failure.test.suite.clear();
      // They may be the cells of a matrix, and the command is that of one cell.
      if (files.size() > 1) failure.left_out = "it is in several reports; give confirm those of one command";
      if (!test) failure.left_out = "it is no test, but an error of a whole file or package";
      if (seen.emplace(id, failure.test.suite).second) failures.push_back(std::move(failure));
    }
  }
  return failures;
}

Result<void> ReportFolder::RestoreFirstReports() const {
  for (const FirstReport& file : reports_) {
    const fs::path path = folder_ / file.path;
    if (sources::ReadFile(path, {}) == file.bytes) continue;
    if (auto written = WriteWhole(path, file.bytes); !written) return written;
    std::error_code ignored;
    fs::last_write_time(path, file.modified, ignored);
  }
  return {};
}

Result<std::vector<fs::path>> ReportFolder::WriteAttempts(std::span<const Failure> failures) const {
  std::map<std::pair<std::size_t, const FirstReport*>, std::vector<const Failure*>> by_rerun_and_file;
  for (const Failure& failure : failures) {
    if (failure.is_crash && failure.HasPassed()) continue;
    for (std::size_t rerun = 0; rerun < failure.reruns.size(); ++rerun)
      by_rerun_and_file[{rerun, failure.file}].push_back(&failure);
  }
  std::vector<fs::path> folders;
  for (const auto& [key, of_file] : by_rerun_and_file) {
    const auto& [rerun, first] = key;
    const fs::path folder = folder_ / fmt::format("attempt-{}", last_attempt_ + 1 + rerun);
    const auto written = WriteWhole(folder / PathOfAttempts(*first), AttemptReport(first->report, of_file, rerun));
    if (!written) return Fail(written.error());
    if (folders.empty() || folders.back() != folder) folders.push_back(folder);
  }
  return folders;
}

}  // namespace tcid::runners
