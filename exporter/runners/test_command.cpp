#include "runners/test_command.h"

#include <algorithm>
#include <map>

#include "formats/parse.h"
#include "logging/log.h"
#include "sources/folder/files.h"

namespace tcid::runners {
namespace {

// Well below what Linux allows in one argument, and CMake in one expression.
constexpr std::size_t kMostBytesOfNames = 8 << 10;

// Names come from a report or from the daemon, and some become an argument of their own.
bool CanBeArgument(const ReportedTest& test, const std::string& group) {
  return !group.starts_with('-') && !test.name.empty() &&
         test.classname.size() + test.name.size() + test.file.size() <= kMostBytesOfNames &&
         (test.classname + test.name + test.file).find('\0') == std::string::npos;
}

}  // namespace

std::optional<ReportedTest> TestOf(const Report& report, const Record& record) {
  const std::string_view id = report.Text(record.name);
  std::string_view classname = record.ClassnameIn(id);
  std::string_view name = record.NameIn(id);
  // The parent of subtests has its whole id as its classname.
  if (const std::size_t colons = id.find("::");
      report.header.format == Format::kGoTest && !record.has_name && colons != std::string_view::npos) {
    std::tie(classname, name) = std::pair(id.substr(0, colons), id.substr(colons + 2));
  }
  if (classname.empty() || name.empty()) return std::nullopt;
  return ReportedTest{std::string(classname), std::string(name), std::string(report.Text(record.file)),
                      report.junit_suites.at(record.group).name};
}

bool TestCommand::IsCrash(const Report& report, const Record& record) const {
  return IsFailing(record.status) && runner_.is_crash != nullptr && runner_.is_crash(report, record);
}

Result<Report> TestCommand::RunProcess(std::span<const ReportedTest> tests, Company company, Children& children,
                                       Duration longest) const {
  const std::filesystem::path folder = children.scratch() / "tests";
  std::error_code ignored;
  if (!children.scratch().empty()) {
    std::filesystem::remove_all(folder, ignored);
    std::filesystem::create_directory(folder, ignored);
  }
  const Selection selection{tests, company, folder / "report.xml"};
  const auto ending = children.Run(runner_.select(words_, selection), longest);
  if (!ending) return Fail(ending.error());
  if (*ending == Children::Ending::kStopped) return Report();
  auto report = sources::ReadFile(selection.report, {}).and_then([](std::string bytes) {
    return formats::Parse({.path = "report", .bytes = std::move(bytes)});
  });
  if (report) return report;
  logging::Warn("{} left no report: {}", words_.front(), report.error().message);
  return Report();
}

// Of several records with its names, the worst counts.
Rerun TestCommand::Find(const ReportedTest& test, const Report& report) const {
  Rerun found;
  for (const Record& record : report.records) {
    if (record.status == Status::kSkipped || (found.status != Status::kSkipped && record.status <= found.status))
      continue;
    const std::optional<ReportedTest> listed = TestOf(report, record);
    if (listed && listed->classname == test.classname && listed->name == test.name &&
        (test.suite.empty() || listed->suite == test.suite)) {
      found = {record.status, std::string(report.Text(record.message)), record.seconds};
    }
  }
  const auto is_crash = [&](const Record& it) { return IsCrash(report, it); };
  return found.status == Status::kPassed && std::ranges::any_of(report.records, is_crash) ? Rerun() : found;
}

Result<std::vector<Rerun>> TestCommand::Run(std::span<const ReportedTest> tests, Company company, Children& children,
                                            Duration longest) const {
  std::map<std::pair<std::string, std::size_t>, std::vector<std::size_t>> by_process;
  std::map<std::string, std::size_t> bytes_by_group;
  for (std::size_t index = 0; index < tests.size(); ++index) {
    const std::string group = GroupOf(tests[index]);
    if (!CanBeArgument(tests[index], group)) continue;
    bytes_by_group[group] += tests[index].classname.size() + tests[index].name.size();
    by_process[{group, bytes_by_group[group] / kMostBytesOfNames}].push_back(index);
  }
  std::vector<Rerun> reruns(tests.size());
  for (const auto& [process, indexes] : by_process) {
    std::vector<ReportedTest> some;
    for (const std::size_t index : indexes) some.push_back(tests[index]);
    const Result<Report> report = RunProcess(some, company, children, longest);
    if (!report) return Fail(report.error());
    for (const std::size_t index : indexes) reruns[index] = Find(tests[index], *report);
  }
  return reruns;
}

}  // namespace tcid::runners
