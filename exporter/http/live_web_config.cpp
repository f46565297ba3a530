#include "http/live_web_config.h"

#include <fmt/core.h>
#include <sys/stat.h>

#include "logging/log.h"

namespace tcid::http {
namespace {

// A text that differs once one of the files has been written, replaced or removed.
std::string FileVersions(const std::vector<std::filesystem::path>& files) {
  std::string versions;
  for (const std::filesystem::path& file : files) {
    struct stat status {};
    stat(file.c_str(), &status);
    versions +=
        fmt::format("{} {} {}.{};", status.st_ino, status.st_size, status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
  }
  return versions;
}

}  // namespace

LiveWebConfig::~LiveWebConfig() {
  {
    const std::lock_guard lock(mutex_);
    stopped_ = true;
  }
  stop_.notify_one();
  if (follower_.joinable()) follower_.join();
}

Result<void> LiveWebConfig::Load() {
  const std::lock_guard loading(loading_);
  files_ = {file_};
  Result<WebConfig> read = file_.empty() ? WebConfig{} : ReadWebConfig(file_, files_);
  tried_versions_ = FileVersions(files_);
  if (!read) return Fail(read.error());

  const std::lock_guard lock(mutex_);
  if (current_ && (current_->tls == nullptr) != (read->tls == nullptr)) {
    return Fail(Fault::kMalformed, file_.string() + ": turning TLS on or off needs a restart");
  }
  current_ = std::make_shared<const WebConfig>(std::move(*read));
  return {};
}

void LiveWebConfig::Follow(Duration interval) {
  if (file_.empty()) return;
  follower_ = std::thread([this, interval] {
    std::unique_lock lock(mutex_);
    while (!stop_.wait_for(lock, interval, [this] { return stopped_; })) {
      lock.unlock();
      LoadIfChangedAndSettled();
      lock.lock();
    }
  });
}

void LiveWebConfig::LoadIfChangedAndSettled() {
  const std::lock_guard loading(loading_);
  // A half-written file may be valid and yet lack its passwords, so it must look the same twice.
  const std::string before = std::exchange(seen_versions_, FileVersions(files_));
  if (seen_versions_ != before || seen_versions_ == tried_versions_) return;
  if (const Result<void> loaded = Load()) {
    logging::Info("reloaded {}, because it or a certificate changed", file_.string());
  } else {
    logging::Error("{}; the previous web configuration stays in force", loaded.error().message);
  }
}

std::shared_ptr<const WebConfig> LiveWebConfig::current() const {
  const std::lock_guard lock(mutex_);
  return current_;
}

}  // namespace tcid::http
