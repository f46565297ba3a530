#include "app/survey.h"

#include <algorithm>
#include <future>

#include "app/journal.h"
#include "app/progress.h"
#include "history/historian.h"
#include "logging/log.h"

namespace tcid::app {
namespace {

using store::Store;

std::vector<metrics::SourceStatus> StatusOfEach(const Survey& survey) {
  std::vector<metrics::SourceStatus> statuses;
  for (const auto& ingester : survey.ingesters) statuses.push_back(ingester->Status());
  return statuses;
}

void ReadSources(Survey& survey) {
  survey.store->Register(survey.config->sources, Now());
  std::vector<std::future<void>> scans;
  for (const config::Source& source : survey.config->sources) {
    Ingester& ingester = *survey.ingesters.emplace_back(
        std::make_unique<Ingester>(source, survey.config->scanning, Ingester::Mode::kOnce, *survey.store, [] {}));
    scans.push_back(std::async(std::launch::async, [&ingester] { ingester.Scan({}); }));
  }
  Progress progress;
  for (std::future<void>& scan : scans) {
    while (scan.wait_for(std::chrono::milliseconds(200)) != std::future_status::ready) {
      progress.Show(StatusOfEach(survey));
    }
    scan.get();
  }
  survey.sources = StatusOfEach(survey);
  for (const metrics::SourceStatus& source : survey.sources) {
    if (!source.store_problem.empty()) throw store::StoreError(source.store_problem);
    if (source.up == false) logging::Write(logging::Level::kError, DescribeDownSource(source));
  }
}

// As far as the store knows, which is not whether a source is up.
metrics::SourceStatus StoredStatus(Store& store, const config::Source& source) {
  metrics::SourceStatus status{.name = source.name};
  for (const auto& [path, sighting] : store.SightingsOf(source.name)) {
    if (sighting.problem && sighting.problem->fault != Fault::kForeign) {
      status.rejected.push_back({source.name + "/" + path, *sighting.problem});
      logging::Warn("{}: {}; rejected as {}", status.rejected.back().location, sighting.problem->message,
                    Name(sighting.problem->fault));
    }
  }
  return status;
}

}  // namespace

ExitCode Survey::Verdict() const {
  const auto in_doubt = [](const metrics::SourceStatus& source) {
    return source.up == false || !source.rejected.empty();
  };
  return std::ranges::any_of(sources, in_doubt) ? kDropRejected : kSuccess;
}

std::vector<config::Source> RememberedSources(Store& store) {
  std::vector<config::Source> sources;
  for (store::KnownSource& known : store.Sources()) {
    if (known.configured) sources.push_back(std::move(known.settings));
  }
  return sources;
}

Result<Survey> TakeSurvey(const Options& options) {
  auto config = config::Load(options.config);
  if (!config) return Fail(config.error());
  const bool has_sources = !config->sources.empty();
  if (!has_sources && options.storage_path.empty()) return Fail(Fault::kMalformed, std::string(kNoSource));
  auto store = options.storage_path.empty()
                   ? Store::InMemory()
                   : Store::Open(options.storage_path, has_sources ? Store::Access::kOwnOrRead : Store::Access::kRead);
  if (!store) return Fail(store.error());
  if (!has_sources) config->sources = RememberedSources(**store);

  Survey survey{.config = std::make_shared<const config::Config>(std::move(*config)), .store = std::move(*store)};
  if (survey.store->writable()) {
    ReadSources(survey);
  } else {
    if (has_sources) logging::Info("another process owns the store, so it is read as it is, and the sources are not");
    for (const config::Source& source : survey.config->sources) {
      survey.sources.push_back(StoredStatus(*survey.store, source));
    }
  }
  history::Historian historian(*survey.store, history::Historian::Role::kOneShot);
  survey.timeline = historian.Date(historian.Draft(survey.config, {}, Now()).value(), Now());
  historian.Save();
  if (const std::string warning = DescribeUnmatchedNames(history::Scene(*survey.timeline)); !warning.empty()) {
    logging::Write(logging::Level::kWarn, warning);
  }
  return survey;
}

}  // namespace tcid::app
