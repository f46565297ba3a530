#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "app/commands.h"
#include "app/journal.h"
#include "app/survey.h"
#include "formats/parse.h"
#include "history/scene.h"
#include "sources/run_plan.h"
#include "text/dates.h"
#include "text/encoding.h"
#include "text/strings.h"
#include "web/server/server.h"

namespace tcid::app {
namespace {

template <typename... Args>
void Say(fmt::format_string<Args...> format, Args&&... args) {
  Print(text::Printable(fmt::format(format, std::forward<Args>(args)...)) + "\n");
}

std::string DescribeFile(const Outline& outline) {
  std::string description(formats::Name(outline.format));
  if (outline.mode != GpuMode::kUnknown) description += fmt::format(", {}-GPU", Name(outline.mode));
  if (!outline.gpu_name.empty()) description += ", on " + outline.gpu_name;
  if (!outline.commit.empty()) description += ", commit " + outline.commit;
  return description;
}

std::string DescribeCounts(const Counts& counts) {
  std::vector<std::string> parts;
  for (const Status status : kStatuses) {
    parts.push_back(counts[status] ? fmt::format("{} {}", *counts[status], Name(status))
                                   : fmt::format("{} unknown", Name(status)));
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

// For each file, the runs that it is a part of.
std::map<std::int64_t, std::vector<std::string>> UsesOfFiles(const sources::RunPlan& plan) {
  std::map<std::int64_t, std::vector<std::string>> uses;
  const auto note = [&uses](const sources::LaneId& lane, const sources::PlannedRun& run, std::string_view remark) {
    for (const sources::RunFile& file : run.files) {
      const std::string models = file.part.models == 0 ? "" : text::Plural(file.part.models, "model") + " of ";
      uses[file.version->id].push_back(
          fmt::format("{}run {} of {}/{}{}", models, run.id, lane.hardware, lane.suite, remark));
    }
  };
  for (const auto& [lane, runs] : plan.lanes) {
    for (const sources::PlannedRun& run : runs) note(lane, run, "");
  }
  for (const sources::PassedOver& other : plan.passed_over) note(other.lane, other.run, ", which is passed over");
  return uses;
}

void SayFiles(const Ingester& ingester, const std::vector<FileVersion>& versions,
              std::map<std::int64_t, std::vector<std::string>>& uses) {
  const metrics::SourceStatus status = ingester.Status();
  Print("\n");
  Say("Source {}: {}", status.name, status.location);
  if (status.up == false) Say("  DOWN      {}", status.problem);
  std::multimap<std::string, std::string> lines;
  for (const FileVersion& file : versions) {
    if (file.source != status.name) continue;
    const std::vector<std::string>& runs = uses[file.id];
    lines.emplace(file.path, fmt::format("read      {}: {}; {}", file.path, DescribeFile(file.outline),
                                         runs.empty() ? "in no suite that the source keeps"
                                                      : fmt::format("{}", fmt::join(runs, "; "))));
    for (const std::string& note : file.outline.notes) lines.emplace(file.path, "  note    " + note);
  }
  for (const auto& [path, reason] : ingester.ignored()) {
    lines.emplace(path, fmt::format("ignored   {}: {}", path, reason));
  }
  for (const auto& [path, line] : lines) Say("  {}", line);
  for (const auto& [location, error] : status.rejected) {
    Say("  REJECTED  {}: {} ({})", location, error.message, Name(error.fault));
  }
  if (status.up == true && status.files == 0 && status.rejected.empty()) {
    Say("  No result file is here. Looked for: *.xml, model_results.json and its siblings, collated reports, report "
        "folders.");
  }
}

void SayRuns(const history::Timeline& timeline, const sources::RunPlan& plan) {
  for (const history::Lane& lane : timeline.lanes) {
    Print("\n");
    Say("Runs of {}/{}", lane.id.hardware, lane.id.suite);
    for (const history::PastRun& run : lane.runs) {
      Say("  {}  {}: {}; {}{}", text::FormatTime(run.headline->time), run.headline->id,
          text::Plural(run.headline->present_models, "model"),
          DescribeCounts((*run.headline)[analysis::Scope::kAll].counts), &run == &lane.runs.back() ? " (latest)" : "");
    }
  }
  if (!plan.passed_over.empty()) Print("\nPassed over\n");
  for (const auto& [lane, run, reason] : plan.passed_over) {
    Say("  {}  {} of {}/{}: {}", text::FormatDate(run.time), run.id, lane.hardware, lane.suite, reason);
  }
}

Result<void> CheckSettings(const Options& options) {
  const auto config = config::Load(options.config);
  if (!config) return Fail(config.error());
  if (config->sources.empty()) return Fail(Fault::kMalformed, std::string(kNoSource));
  if (!options.web_config_file.empty()) {
    if (auto checked = web::CheckWebConfig(options.web_config_file); !checked) return checked;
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
    const auto store = store::Store::Open(options.storage_path, store::Store::Access::kRead);
    if (!store) return Refuse(store.error().message);
    Say("The store is sound.");
  }
  // In memory, so that every file is read and nothing is written.
  const auto survey = TakeSurvey({.config = options.config});
  if (!survey) return Refuse(survey.error().message);

  const std::vector<FileVersion> versions = survey->store->Versions();
  const sources::RunPlan plan = sources::PlanRuns(versions, survey->config->sources);
  auto uses = UsesOfFiles(plan);
  std::int64_t rejected = 0;
  for (const auto& ingester : survey->ingesters) {
    SayFiles(*ingester, versions, uses);
    rejected += std::ssize(ingester->Status().rejected);
  }
  SayRuns(*survey->timeline, plan);
  Print("\n");
  if (const std::string warning = DescribeUnmatchedNames(history::Scene(*survey->timeline)); !warning.empty()) {
    Say("{}", warning);
  }
  Say("{} read, {} rejected.", text::Plural(std::ssize(versions), "file"), rejected);
  return survey->Verdict();
}

}  // namespace tcid::app
