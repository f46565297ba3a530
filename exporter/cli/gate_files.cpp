#include "cli/gate_files.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "ingest/source_scanner.h"
#include "results/suites.h"
#include "runs/gaps.h"
#include "runs/load_run.h"
#include "runs/missing_shards.h"
#include "store/redaction.h"
#include "text/encoding.h"

namespace tcid::cli {
namespace {

// `inner` is relative to the source. A source that is one file or archive lists that under its own name.
std::string PathAsGiven(const config::Source& source, const std::string& inner) {
  std::error_code ignored;
  const bool is_folder = std::filesystem::is_directory(source.path, ignored);
  return text::RepairUtf8(((is_folder ? source.path : source.path.parent_path()) / inner).string());
}

// The folder that all the given paths are in, with its slash. It stands for a run folder.
std::size_t LengthOfSharedFolder(const std::vector<config::Source>& sources) {
  std::set<std::string> folders;
  for (const config::Source& source : sources) folders.insert(PathAsGiven(source, ""));
  const std::string& first = *folders.begin();
  return std::string_view(first.begin(), std::ranges::mismatch(first, *folders.rbegin()).in1).rfind('/') + 1;
}

}  // namespace

GateFiles::GateFiles(const std::vector<std::string>& paths, const config::Scanning& scanning,
                     const text::Redactor& redactor) {
  store_->Redact(redactor);
  std::vector<config::Source> sources;
  for (const std::string& path : std::set(paths.begin(), paths.end())) {
    sources.push_back({.name = text::RepairUtf8(path), .hardware = "any", .path = path});
  }
  if (sources.empty()) problems_.emplace_back("No result file is given.");
  store_->RegisterForCommand(sources, Now());
  for (const config::Source& source : sources) {
    ingest::SourceScanner scanner(source, scanning, ingest::SourceScanner::Mode::kOnce, *store_, [] {});
    scanner.Scan({});
    const ingest::SourceStatus status = scanner.Status();
    if (!status.store_problem.empty()) throw store::StoreError(status.store_problem);
    if (status.up == false) problems_.push_back(fmt::format("{}: {}.", source.name, status.problem));
  }
  NoteFiles(sources);
  NoteUnreadFiles(sources);
  if (by_suite_.empty() && problems_.empty()) problems_.emplace_back("There is no result file at the given paths.");
}

void GateFiles::NoteFiles(const std::vector<config::Source>& sources) {
  std::set<std::string> seen;  // A file may be given both itself and in its folder.
  const std::size_t shared = sources.empty() ? 0 : LengthOfSharedFolder(sources);
  for (const auto& version : store_->AllVersions()) {
    const std::string path =
        PathAsGiven(*std::ranges::find(sources, version->source, &config::Source::name), version->path);
    if (!seen.insert(path).second) continue;
    const sources::Placement place = sources::PlaceWithinRun(std::string_view(path).substr(shared));
    for (const SuiteSize& part : version->header.suites)
      by_suite_[part.suite].push_back({version, nullptr, place, part});
  }
}

void GateFiles::NoteUnreadFiles(const std::vector<config::Source>& sources) {
  const runs::UnreadFiles unread(sources, *store_);
  const auto junit = by_suite_.find(std::string(kJunitSuite));
  const auto has_failures = [this](const runs::RunFile& it) {
    return store_->LoadReport(it.version->id).HasFailures();
  };
  for (const auto& [folder, file] : unread.by_folder()) {
    if (junit != by_suite_.end() && file.IsCoveredBy(junit->second, has_failures)) continue;
    problems_.push_back(fmt::format("{} could not be read: {}.", PathAsGiven(*file.source, file.path), file.problem));
  }
}

std::vector<std::string> GateFiles::Suites() const {
  std::vector<std::string> suites;
  for (const auto& [suite, files] : by_suite_) suites.push_back(suite);
  return suites;
}

std::set<std::string> GateFiles::Texts() const {
  std::set<std::string> texts(problems_.begin(), problems_.end());
  for (const auto& version : store_->AllVersions()) {
    Report report = store_->LoadReport(version->id);
    store::ForEachTextBesideRecords(report, [&texts](const std::string& text) { texts.insert(text); });
    for (const Record& record : report.records) {
      for (const TextId id : {record.name, record.file, record.message}) texts.insert(store_->texts().Get(id));
    }
  }
  return texts;
}

gate::SuiteVerdict GateFiles::Judge(const std::string& suite, const gate::Baseline& baseline, gate::Extent extent,
                                    std::string_view job) const {
  const config::Source source{.model_pattern = baseline.settings.model_pattern,
                              .duplicates = baseline.settings.duplicates};
  runs::RunFiles files{by_suite_.at(suite)};
  for (runs::RunFile& file : files.files) file.source = &source;
  std::ranges::sort(files.files, {},
                    [](const runs::RunFile& file) { return std::tie(file.place.job, file.place.attempt); });
  if (std::string shards = runs::MissingShards(files); !shards.empty() && extent == gate::Extent::kWholeSuite) {
    files.gaps.push_back({Gap::Kind::kMissingShards, std::move(shards)});
  }
  runs::JunitNames names;
  Run run = runs::MergeFiles(baseline.stream, files, {}, *store_, names);
  run.time = Now();
  return gate::Judge(run, store_->texts(), baseline, extent, job);
}

}  // namespace tcid::cli
