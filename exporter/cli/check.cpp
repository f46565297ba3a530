#include <fmt/format.h>

#include <map>
#include <set>

#include "cli/check_known_issues.h"
#include "cli/check_owners.h"
#include "cli/commands.h"
#include "cli/load_once.h"
#include "formats/parse.h"
#include "history/latest_runs.h"
#include "history/placed_runs.h"
#include "http/server.h"
#include "runs/advice.h"
#include "runs/load_run.h"
#include "sources/path_names.h"
#include "sources/upload/upload_source.h"
#include "text/dates.h"
#include "text/encoding.h"
#include "text/strings.h"
#include "views/wording.h"

namespace tcid::cli {
namespace {

template <typename... Args>
void Say(fmt::format_string<Args...> format, Args&&... args) {
  Print(text::Printable(fmt::format(format, std::forward<Args>(args)...)) + "\n");
}

std::string DescribeFile(const ReportHeader& header) {
  std::string description(formats::Name(header.format));
  if (header.mode != GpuMode::kUnknown) description += fmt::format(", {}-GPU", Name(header.mode));
  if (!header.gpu_name.empty()) description += ", on " + header.gpu_name;
  if (!header.commit.empty()) description += ", commit " + header.commit;
  return description;
}

// "shard 2 of attempt 3 of ", or nothing.
std::string DescribePlace(const sources::Placement& place) {
  return (place.shard.empty() ? "" : fmt::format("shard {} of ", place.shard)) +
         (place.attempt == 0 ? "" : fmt::format("attempt {} of ", place.attempt));
}

std::string DescribeCounts(const Counts& counts) {
  std::vector<std::string> parts;
  for (const Status status : kStatuses) {
    parts.push_back(counts[status] ? fmt::format("{} {}", *counts[status], Name(status))
                                   : fmt::format("{} unknown", Name(status)));
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

using Orders = std::map<StreamId, runs::RunOrder>;

runs::RunFiles FilesOf(const StreamId& stream, const runs::OrderedRun& run, const LoadedHistory& loaded) {
  return runs::LoadFiles(stream, *run.row, loaded.config->sources, *loaded.store);
}

// For each file, the runs that it is a part of.
std::map<std::int64_t, std::vector<std::string>> UsesOfFiles(const Orders& orders, const LoadedHistory& loaded) {
  std::map<std::int64_t, std::vector<std::string>> uses;
  const auto note = [&](const StreamId& stream, const runs::OrderedRun& run, std::string_view remark) {
    for (const runs::RunFile& file : FilesOf(stream, run, loaded).files) {
      const std::string models = file.part.models == 0 ? "" : text::Plural(file.part.models, "model") + " of ";
      uses[file.version->id].push_back(
          fmt::format("{}{}run {} of {}{}", DescribePlace(file.place), models, run.Label(), stream.Describe(), remark));
    }
  };
  for (const auto& [stream, order] : orders) {
    for (const runs::OrderedRun& run : order.runs) note(stream, run, "");
    for (const runs::PassedOver& other : order.passed_over) note(stream, other.run, ", which is passed over");
  }
  return uses;
}

void SayFiles(const ingest::SourceScanner& scanner, const FileVersions& versions,
              std::map<std::int64_t, std::vector<std::string>>& uses) {
  const ingest::SourceStatus status = scanner.Status();
  Print("\n");
  Say("Source {}: {}", status.name, status.location);
  if (status.up == false) Say("  DOWN      {}", status.problem);
  std::multimap<std::string, std::string> lines;
  for (const auto& version : versions) {
    const FileVersion& file = *version;
    if (file.source != status.name) continue;
    const std::vector<std::string>& runs = uses[file.id];
    lines.emplace(file.path, fmt::format("read      {}: {}; {}", file.path, DescribeFile(file.header),
                                         runs.empty() ? "in no suite that the source keeps"
                                                      : fmt::format("{}", fmt::join(runs, "; "))));
    for (const std::string& note : file.header.notes) lines.emplace(file.path, "  note    " + note);
  }
  for (const auto& [path, reason] : scanner.ignored()) {
    lines.emplace(path, fmt::format("ignored   {}: {}", path, reason));
  }
  for (const auto& [path, line] : lines) Say("  {}", line);
  for (const ingest::RejectedFile& file : status.rejected) {
    Say("  REJECTED  {}: {} ({})", file.location, file.error.message, Name(file.error.fault));
  }
  if (status.up == true && scanner.settings().upload) {
    Say("  Its token file is sound. Uploads go straight into the daemon's store, so there is nothing to read here.");
  } else if (status.up == true && status.files == 0 && status.rejected.empty()) {
    Say("  No result file is here. Looked for: *.xml, *.trx, *.tap, CTRF and go test -json in *.json, *.jsonl and "
        "*.out, model_results.json and its siblings, collated reports, report "
        "folders, and archives of these.");
  }
}

class RunLister {
 public:
  RunLister(const LoadedHistory& loaded, const FileVersions& versions) : loaded_(loaded), versions_(versions) {}

  void SayRuns(const StreamId& stream, const runs::RunOrder& order) {
    Print("\n");
    const bool is_tracked = order.runs.empty() || SourceOf(order.runs.back()).branches.IsTracked(stream.branch);
    Say("Runs of {}{}", stream.Describe(), is_tracked ? "" : ", a branch that is not tracked");
    for (const runs::OrderedRun& run : order.runs) SayRun(stream, run, order);
    if (!order.passed_over.empty()) Print("\nPassed over\n");
    for (const auto& [run, reason] : order.passed_over) {
      Say("  {}  {} of {}: {}", text::FormatDate(run.when.time), run.Label(), stream.Describe(), reason);
      for (const std::string& warning : run.Warnings()) Say("    WARNING  {}", warning);
    }
  }

 private:
  const config::Source& SourceOf(const runs::OrderedRun& run) const {
    return *runs::FindSource(loaded_.config->sources, run.row->outline.source);
  }

  void SayRun(const StreamId& stream, const runs::OrderedRun& ordered, const runs::RunOrder& order) {
    const Run run = runs::LoadRun(stream, ordered, *loaded_.config, *loaded_.store, names_);
    Counts counts;
    for (const ModelResult& model : run.models) counts += model.counts;
    Say("  {}  {}: {}; {}{}", text::FormatTime(run.time), run.id, text::Plural(std::ssize(run.models), "model"),
        DescribeCounts(counts), &ordered == &order.runs.back() ? " (latest)" : "");
    const runs::RunFiles files = FilesOf(stream, ordered, loaded_);
    if (const int shards = files.ShardsDeclared(); shards > 0 && !files.ShardsIn().empty()) {
      Say("    note     {} of its {} are in.", files.ShardsIn().size(), text::Plural(shards, "shard"));
    }
    if (ordered.remark == runs::OrderedRun::Remark::kRestartsNumbering && &ordered != &order.runs.front() &&
        !(&ordered - 1)->row->outline.numbers.empty()) {
      Say("    note     The numbering starts again here, after {}.", (&ordered - 1)->row->outline.numbers.back());
    }
    if (!ordered.row->start.words.empty()) Say("    note     {}", ordered.row->start.words);
    for (const std::string& note : run.notes) Say("    note     {}", note);
    for (const Gap& gap : run.gaps) Say("    WARNING  the run is incomplete: {}", gap.Describe());
    for (const std::string& warning : ordered.Warnings()) Say("    WARNING  {}", warning);
    if (!run.ambiguities.empty()) SayAmbiguity(run.ambiguities.front(), SourceOf(ordered));
  }

  // Trying patterns takes a look at every file, and a source's runs are mostly ambiguous in the same way.
  void SayAmbiguity(const Ambiguity& ambiguity, const config::Source& source) {
    Say("    WARNING  {}", ambiguity.Describe());
    const std::string layout = sources::WithoutNumbers(ambiguity.first_path + "\n" + ambiguity.second_path);
    if (advised_.size() == kMostAdvised || !advised_.emplace(&source, layout).second) return;
    for (const std::string& advice : runs::Advise(ambiguity, source, versions_)) Say("             {}", advice);
  }

  static constexpr std::size_t kMostAdvised = 10;

  const LoadedHistory& loaded_;
  const FileVersions& versions_;
  runs::JunitNames names_;
  std::set<std::pair<const config::Source*, std::string>> advised_;
};

// Uploads are only in the store.
void SayWhatSettingsMatch(const Options& options, const LoadedHistory& from_sources) {
  const config::Config& config = *from_sources.config;
  Result<LoadedHistory> from_store = Fail(Fault::kUnavailable, "");
  if (!options.storage_path.empty() && (!config.analysis.known_issues.empty() || config.alerting.HasOwners())) {
    from_store = LoadOnce({.config = options.config, .storage_path = options.storage_path, .only_reads_store = true});
  }
  const history::Timeline& timeline = *(from_store ? *from_store : from_sources).timeline;
  for (const std::string& line : DescribeKnownIssues(timeline)) Say("{}", line);
  for (const std::string& line : DescribeOwners(timeline)) Say("{}", line);
}

Result<void> CheckSettings(const Options& options) {
  const auto config = LoadWithSources(options.config);
  if (!config) return Fail(config.error());
  if (!options.web_config_file.empty()) {
    if (auto checked = http::CheckWebConfig(options.web_config_file); !checked) return checked;
  }
  if (!config->triage_token_file.empty() && !options.config_only) {
    if (const auto tokens = sources::ReadTokens(config->triage_token_file); !tokens) return Fail(tokens.error());
  }
  const std::size_t important = config->analysis.important_models.size();
  Say("The configuration is valid: {}, {}.", text::Plural(std::ssize(config->sources), "source"),
      important == 0 ? "every model is important"
                     : text::Plural(static_cast<std::int64_t>(important), "important model"));
  return {};
}

}  // namespace

ExitCode Check(const Options& options) {
  if (const auto checked = CheckSettings(options); !checked) return Refuse(checked.error().message);
  if (options.config_only) return kSuccess;
  if (std::error_code error;
      std::filesystem::exists(options.storage_path / "tcid.db", error) && !options.storage_path.empty()) {
    const auto store = store::Store::Open(options.storage_path, store::Store::Access::kVerify);
    if (!store) return Refuse(store.error().message);
    Say("The store is sound.");
  }
  // In memory, so that every file is read and nothing is written.
  const auto loaded = LoadOnce({.config = options.config});
  if (!loaded) return Refuse(loaded.error().message);

  const FileVersions versions = loaded->store->AllVersions();
  store::RunsByStream streams = history::AllRunsOf(*loaded->store, *loaded->config, Now());
  Orders orders;
  for (auto& [stream, rows] : streams) orders[stream] = runs::OrderRuns(rows, loaded->config->sources, Now());
  auto uses = UsesOfFiles(orders, *loaded);
  std::int64_t rejected = 0;
  for (const auto& scanner : loaded->scanners) {
    SayFiles(*scanner, versions, uses);
    rejected += std::ssize(scanner->Status().rejected);
  }
  RunLister lister(*loaded, versions);
  for (const auto& [stream, order] : orders) lister.SayRuns(stream, order);
  Print("\n");
  SayWhatSettingsMatch(options, *loaded);
  for (const std::string& warning : views::UnmatchedSettings(history::LatestRuns(*loaded->timeline))) {
    Say("{}", warning);
  }
  Say("{} read, {} rejected.", text::Plural(std::ssize(versions), "file"), rejected);
  return loaded->ExitStatus();
}

}  // namespace tcid::cli
