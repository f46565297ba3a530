// The commands `forget` and `backup`, which also work while a daemon runs.

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <set>

#include "cli/commands.h"
#include "cli/stored_sources.h"
#include "history/placed_runs.h"
#include "runs/load_run.h"
#include "text/dates.h"
#include "text/encoding.h"
#include "text/strings.h"

namespace tcid::cli {
namespace {

using store::Store;

struct Candidate {
  const StreamId* stream;
  runs::OrderedRun run;
};

// A date names the runs that are served for that day. Any other name can also pick a run that was passed over.
std::vector<Candidate> RunsCalled(store::RunsByStream& streams, const Options& options, const config::Config& config) {
  const std::optional<Time> date = text::ParseDate(options.run);
  const auto is_named = [&](const runs::OrderedRun& run) {
    return run.Label() == options.run || run.row->name == options.run;
  };
  std::vector<Candidate> candidates;
  for (auto& [stream, rows] : streams) {
    const runs::RunOrder order = runs::OrderRuns(rows, config.sources, Now());
    for (const runs::OrderedRun& run : order.runs) {
      if (is_named(run) || Midnight(run.when.time) == date) candidates.push_back({&stream, run});
    }
    for (const runs::PassedOver& other : order.passed_over) {
      if (!date && is_named(other.run)) candidates.push_back({&stream, other.run});
    }
  }
  std::erase_if(candidates, [&](const Candidate& it) {
    return (!options.hardware.empty() && it.stream->hardware != options.hardware) ||
           (!options.suite.empty() && it.stream->suite != options.suite) ||
           it.stream->branch != config.StreamBranch(options.branch);
  });
  // A folder's own name beats the date that it shares with others.
  const auto is_exact = [&options](const Candidate& it) { return it.run.row->name == options.run; };
  if (!options.hardware.empty() && std::ranges::any_of(candidates, is_exact)) {
    std::erase_if(candidates, std::not_fn(is_exact));
  }
  return candidates;
}

}  // namespace

ExitCode Forget(const Options& options) {
  if (options.storage_path.empty()) return Refuse("forget needs --storage.path");
  auto config = config::Load(options.config);
  if (!config) return Refuse(config.error().message);
  // Only a store's owner keeps its runs, so they are brought up to date in a view of our own.
  auto view = Store::Open(options.storage_path, Store::Access::kRead);
  if (!view) return Refuse(view.error().message);
  MatchStoredSources(**view, config->sources);
  store::RunsByStream streams = history::AllRunsOf(**view, *config, Now());
  const std::vector<Candidate> candidates = RunsCalled(streams, options, *config);
  std::set<std::string> choices;
  store::VersionsAndSuites files;
  std::vector<std::string> done;
  for (const auto& [stream, run] : candidates) {
    choices.insert(fmt::format("--hardware '{}' --run '{}'", stream->hardware, run.row->name));
    const runs::RunFiles of_run = runs::LoadFiles(*stream, *run.row, config->sources, **view);
    for (const runs::RunFile& file : of_run.files) files.emplace_back(file.version->id, file.part.suite);
    done.push_back(fmt::format("Forgot run {} of {} ({}).", run.Label(), stream->Describe(),
                               text::Plural(std::ssize(of_run.files), "file")));
  }
  if (choices.empty()) {
    return Refuse(
        fmt::format("the store has no such run as {}; see the run label of tcid_run_info, and give --branch for "
                    "another branch than the default",
                    options.run));
  }
  if (choices.size() > 1) return Refuse(fmt::format("several runs match; choose one of: {}", fmt::join(choices, "; ")));

  view->reset();
  const auto store = Store::Open(options.storage_path, Store::Access::kEdit);
  if (!store) return Refuse(store.error().message);
  (*store)->Forget(files);
  for (const std::string& line : done) Print(text::Printable(line) + "\n");
  return kSuccess;
}

ExitCode BackUp(const Options& options) {
  if (options.storage_path.empty() || options.destination.empty()) {
    return Refuse("usage: backup --storage.path FOLDER NEW_FOLDER");
  }
  const auto store = Store::Open(options.storage_path, Store::Access::kVerify);
  if (!store) return Refuse(store.error().message);
  (*store)->BackUp(options.destination);
  Print(fmt::format("Copied the store to {}.\n", text::Printable(options.destination.string())));
  return kSuccess;
}

}  // namespace tcid::cli
