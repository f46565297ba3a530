#include <fmt/core.h>

#include <fstream>
#include <functional>

#include "cli/client/remote_baseline.h"
#include "cli/client/remote_secrets.h"
#include "cli/commands.h"
#include "cli/environment.h"
#include "cli/gate_files.h"
#include "cli/load_once.h"
#include "cli/palette.h"
#include "gate/fixed_baseline.h"
#include "logging/log.h"
#include "views/gate/verdict.h"

namespace tcid::cli {
namespace {

// Where baselines come from: a daemon, or a store and sources.
struct Baselines {
  std::function<Result<gate::Baseline>(const gate::BaselineQuery&, const CiJobInfo&)> load;
  std::string site;  // The address of the pages, if it is known.
  config::Scanning scanning;
  text::Redactor redactor;
  std::vector<std::shared_ptr<DaemonClient>> daemons;
};

Result<Baselines> FromDaemons(const ClientOptions& options) {
  const auto opened = DaemonClient::OpenEach(options);
  if (!opened) return Fail(opened.error());
  const auto load = [clients = *opened](const gate::BaselineQuery& query, const CiJobInfo& job) {
    return FetchBaseline(clients, query, job);
  };
  return Baselines{.load = load, .site = opened->front()->url(), .daemons = *opened};
}

Result<Baselines> FromStore(const Options& options) {
  auto history = LoadOnce(options);
  if (!history) return Fail(history.error());
  const auto loaded = std::make_shared<LoadedHistory>(std::move(*history));
  const auto load = [loaded](const gate::BaselineQuery& query, const CiJobInfo& job) -> Result<gate::Baseline> {
    return gate::CheckHardware(*loaded->timeline, query.stream.hardware).map([&] {
      const gate::StoredRuns own(*loaded->timeline, loaded->config->StreamBranch(job.branch));
      return gate::FixedBaseline(*loaded->timeline, query, own, job.run);
    });
  };
  return Baselines{load, loaded->config->external_url, loaded->config->scanning, loaded->config->redactor};
}

Result<Baselines> OpenBaselines(const Options& options) {
  if (!options.storage_path.empty() || !options.config.sources.empty() || !options.config.file.empty()) {
    return FromStore(options);
  }
  if (!options.client.urls.empty()) return FromDaemons(options.client);
  return Fail(Fault::kMalformed,
              "there is nothing to compare with; give --url, --storage.path, --source or --config.file");
}

// The files again, with what the daemons' own patterns match in them masked too.
Result<std::unique_ptr<GateFiles>> WithMoreMasked(const GateFiles& files, const Baselines& baselines,
                                                  const Options& options) {
  Result<text::Redactor> redactor;
  for (const auto& daemon : baselines.daemons) {
    if ((redactor = AskForSecrets(*daemon, files.Texts()))) break;
    redactor.error().message = fmt::format("{} did not say what to mask: {}", daemon->url(), redactor.error().message);
  }
  return redactor.map(
      [&](const text::Redactor& it) { return std::make_unique<GateFiles>(options.files, baselines.scanning, it); });
}

views::Document DocumentOf(const gate::GateVerdict& verdict, const std::string& site) {
  return views::VerdictDocument(views::ListVerdict(verdict, nullptr), site);
}

// A step that runs a container has no shell to redirect its output with.
void AppendToJobSummary(const gate::GateVerdict& verdict, const std::string& site) {
  const std::string path = Variable("GITHUB_STEP_SUMMARY");
  if (path.empty()) return;
  std::ofstream summary(path, std::ios::app);
  summary << AsMarkdown(DocumentOf(verdict, site), views::MarkdownPlace::kJobSummary, views::kJsonListsAll)
          << std::flush;
  if (!summary) logging::Warn("could not write the job summary to {}", path);
}

void PrintVerdict(const gate::GateVerdict& verdict, const std::string& site, const Options& options) {
  switch (options.format) {
    case OutputFormat::kJson:
      return Print(views::VerdictJson(verdict));
    case OutputFormat::kMarkdown:
      return Print(AsMarkdown(DocumentOf(verdict, site), views::MarkdownPlace::kComment, views::kJsonListsAll));
    case OutputFormat::kText:
      AppendToJobSummary(verdict, site);
      return Print(ForTerminal(DocumentOf(verdict, site), PaletteFor(options.colour), views::kJsonListsAll));
  }
}

// Only an exporter that does not answer is the user's choice. One that refuses is a mistake in the set-up.
ExitCode WithoutVerdict(const Error& error, const Options& options) {
  if (error.fault != Fault::kUnavailable || !options.passes_if_unreachable) return Refuse(error.message);
  logging::Warn("{}", error.message);
  PrintVerdict({.not_judged = true}, "", options);
  return kSuccess;
}

}  // namespace

ExitCode Gate(const Options& options) {
  const Result<Baselines> baselines = OpenBaselines(options);
  if (!baselines) return Refuse(baselines.error().message);
  const CiJobInfo job = WithCiEnvironment(options.ci_job);
  auto files = std::make_unique<GateFiles>(options.files, baselines->scanning, baselines->redactor);
  const std::vector<std::string> suites = files->Suites();
  if (suites.size() > 1 && !options.suite.empty()) return Refuse("--suite cannot name files of several suites");
  std::map<std::string, gate::Baseline> by_suite;
  for (const std::string& suite : suites) {
    auto baseline =
        baselines->load({.stream = {options.hardware, options.suite.empty() ? suite : options.suite, job.base_branch},
                         .suite_was_chosen = !options.suite.empty(),
                         .base = job.base_commit,
                         .for_branch = job.branch,
                         .for_run = job.run},
                        job);
    if (!baseline) return WithoutVerdict(baseline.error(), options);
    by_suite[suite] = std::move(*baseline);
  }
  if (!baselines->daemons.empty() && !by_suite.empty() && by_suite.begin()->second.settings.masks_more_secrets) {
    auto masked = WithMoreMasked(*files, *baselines, options);
    if (!masked) return WithoutVerdict(masked.error(), options);
    files = std::move(*masked);
  }
  gate::GateVerdict verdict{.problems = files->problems()};
  const bool is_shard = !job.shard.empty() && job.shard != "1/1";
  const gate::Extent extent = options.allow_subset || is_shard ? gate::Extent::kSubset : gate::Extent::kWholeSuite;
  for (const auto& [suite, baseline] : by_suite) {
    verdict.suites.push_back(files->Judge(suite, baseline, extent, job.job));
    if (is_shard) verdict.suites.back().no_longer_run.clear();
  }
  PrintVerdict(verdict, baselines->site, options);
  return verdict.Passes() ? kSuccess : kGateFailed;
}

}  // namespace tcid::cli
