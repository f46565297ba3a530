#include "cli/commands.h"
#include "cli/load_once.h"
#include "cli/publisher.h"
#include "cli/signals.h"
#include "cli/stored_sources.h"
#include "config/codeowners.h"
#include "http/server.h"
#include "logging/log.h"
#include "process/sleep.h"
#include "version.h"
#include "web/routes.h"

namespace tcid::cli {
namespace {

using namespace std::chrono_literals;

std::filesystem::path StoreFolder(const Options& options) {
  return options.storage_path.empty() ? "data" : options.storage_path;
}

std::string OwnUrl(const http::Server& server) {
  std::string address = server.address();
  for (const std::string_view any : {"0.0.0.0:", "[::]:"}) {
    if (address.starts_with(any)) address.replace(0, any.size(), "localhost:");
  }
  return (server.uses_tls() ? "https://" : "http://") + address;
}

// The daemon's threads: a watcher for each source, one that publishes, one for CODEOWNERS, and the server's.
class Daemon {
 public:
  Daemon(const Options& options, config::Config config, store::Store& store, std::unique_ptr<http::Server> server)
      : flags_(options.config),
        store_(store),
        own_url_(OwnUrl(*server)),
        watchers_(store, changed_),
        uploads_(store,
                 {.on_write = std::bind_front(&Watchers::NoteUpload, &watchers_),
                  .on_default_branch = [this] { TakeInDefaultBranches(); },
                  .knows_default_branch = [this] { return publisher_.snapshot()->timeline->knows_default_branch; },
                  .spool_folder = StoreFolder(options),
                  .external_url = config.external_url}),
        publisher_(store, Apply(std::move(config))),
        routes_(
            web::PathPrefixOf(flags_.external_url), [this] { return publisher_.snapshot(); },
            [server = server.get()] { return server->Refusals(); }, uploads_, [this] { changed_.Notify(); }),
        server_(std::move(server)),
        publishing_([this](const std::stop_token& stop) { KeepPublishing(stop); }),
        following_([this](const std::stop_token& stop) { FollowCodeOwners(stop); }) {
    // The first scrape after a restart should see the stored runs, unless that takes long.
    published_.Wait(2s);
    server_->Start([this](const http::Request& request) { return routes_.Handle(request); });
    logging::Info("listening on {}", server_->address());
  }

  void Reload() {
    const std::scoped_lock lock(applying_);
    auto config = LoadAgain();
    const Result<void> reloaded = config ? server_->Reload() : Fail(config.error());
    reload_problem_ = reloaded ? "" : reloaded.error().message;
    publisher_.SetReloadProblem(reload_problem_);
    changed_.Notify();
    if (!reloaded) return logging::Error("{}; keeping the old configuration", reloaded.error().message);
    Apply(std::move(*config));
    logging::Info("reloaded the configuration");
  }

 private:
  void TakeInDefaultBranches() {
    const std::scoped_lock lock(applying_);
    config::Config config = *watchers_.Observe().config;
    for (const store::KnownSource& known : store_.Sources()) {
      const auto source = std::ranges::find(config.sources, known.settings.StoreKey(), &config::Source::StoreKey);
      if (source != config.sources.end()) source->branches.stated_defaults = known.settings.branches.stated_defaults;
    }
    Apply(std::move(config));
  }

  // A change counts once two looks agree, so that a file which is being written takes no owner away.
  void FollowCodeOwners(const std::stop_token& stop) {
    std::string last_look;
    std::string problem;
    while (process::SleepUntil(std::chrono::steady_clock::now() + 1s, stop)) {
      const std::scoped_lock lock(applying_);
      const std::shared_ptr<const config::Config> config = watchers_.Observe().config;
      const std::shared_ptr<const config::CodeOwners> in_force = config->alerting.codeowners;
      if (!in_force) continue;
      const Result<std::string> text = config::CodeOwners::Read(in_force->file());
      const std::string& look = text ? *text : text.error().message;
      if (std::exchange(last_look, look) != look) continue;
      if (!text && look != problem) logging::Error("{}; keeping the owners that it last had", look);
      problem = text ? "" : look;
      publisher_.SetReloadProblem(reload_problem_.empty() ? problem : reload_problem_);
      if (!text || *text == in_force->text()) continue;
      config::Config changed = *config;
      changed.SetCodeOwners(in_force->file(), *text);
      Apply(std::move(changed));
      logging::Info("read {} again", in_force->file().string());
    }
  }

  Result<config::Config> LoadAgain() {
    auto config = LoadWithSources(flags_);
    try {
      if (config) MatchStoredSources(store_, config->sources);
    } catch (const store::StoreError& error) {
      return Fail(Fault::kUnavailable, std::string("the store cannot be read: ") + error.what());
    }
    return config;
  }

  std::shared_ptr<const config::Config> Apply(config::Config config) {
    if (config.external_url.empty()) config.external_url = own_url_;
    try {
      store_.Register(config.sources, Now());
    } catch (const store::StoreError& error) {
      logging::Warn("cannot note the sources in the store: {}", error.what());
    }
    auto shared = std::make_shared<const config::Config>(std::move(config));
    watchers_.Apply(shared);
    uploads_.Configure(shared);
    return shared;
  }

  void KeepPublishing(const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      const auto start = std::chrono::steady_clock::now();
      const Publisher::Next next = publisher_.Publish(watchers_.Observe(), stop);
      published_.Notify();
      if (next == Publisher::Next::kAtOnce) continue;
      if (next == Publisher::Next::kAfterARestAndAChange) {
        const auto spent = std::chrono::floor<Duration>(std::chrono::steady_clock::now() - start);
        process::Wakeup().Wait(std::min<Duration>(20 * spent, 500ms), stop);
      }
      // Poll each second: `forget`, a hung scan and the end of a wait send no wake-up.
      changed_.Wait(1s, stop);
    }
  }

  const config::Flags flags_;
  store::Store& store_;
  const std::string own_url_;
  std::mutex applying_;  // Held while the configuration is replaced.
  std::string reload_problem_;
  process::Wakeup changed_;
  process::Wakeup published_;
  Watchers watchers_;
  web::UploadRoute uploads_;
  Publisher publisher_;
  web::Routes routes_;
  std::unique_ptr<http::Server> server_;
  std::jthread publishing_;
  std::jthread following_;
};

}  // namespace

ExitCode Serve(const Options& options) {
  Signals signals;
  auto config = LoadWithSources(options.config);
  if (!config) return Refuse(config.error().message);
  const std::string prefix = web::PathPrefixOf(config->external_url);
  auto server = http::Server::Listen(
      {.listen_address = options.listen_address,
       .web_config_file = options.web_config_file,
       .is_public = [prefix](const http::Request& request) { return web::NeedsNoPassword(request, prefix); },
       .streams_body = [prefix](const std::string& path) { return web::StreamsBody(path, prefix); }});
  if (!server) return Refuse(server.error().message);
  const std::filesystem::path folder = StoreFolder(options);
  const auto store = store::Store::Open(folder, store::Store::Access::kOwn);
  if (!store) return Refuse(store.error().message);

  logging::Info("tcid_exporter {} keeps its history in {}", kVersion, folder.string());
  MatchStoredSources(**store, config->sources);
  (*store)->Redact(config->redactor);
  Daemon daemon(options, std::move(*config), **store, std::move(*server));
  while (signals.WaitForReload()) daemon.Reload();
  return kSuccess;
}

}  // namespace tcid::cli
