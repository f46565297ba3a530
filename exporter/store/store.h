#pragma once

#include <atomic>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "config/config.h"
#include "results/file_version.h"
#include "results/result.h"
#include "store/sqlite.h"

namespace tcid::store {

// What was last seen at a path.
struct FileState {
  std::string stamp;
  std::optional<Error> problem;
  // The path's last good content, which a problem does not take away.
  std::int64_t version = 0;
  std::uint64_t hash = 0;
  Time modified;
};
using FileStates = std::map<std::string, FileState>;

struct KnownSource {
  config::Source settings;
  Time registered;
  bool imported = false;
  bool configured = false;
};

struct PublishTime {
  std::string hardware;
  std::string suite;
  std::string stable_id;
  Time time;
};

struct CacheKey {
  std::uint64_t key = 0;
  int part = 0;

  auto operator<=>(const CacheKey&) const = default;
};

// The changes to one source that make one transaction.
class SourceWriter {
 public:
  SourceWriter(Database& database, const std::string& source) : database_(database), source_(source) {}

  void Note(const std::string& path, const FileState& state);
  void Unnote(const std::string& path);
  // Returns the new id.
  std::int64_t AddVersion(const FileVersion& version, std::string_view packed_report);
  // One that was forgotten stays, as the mark of that.
  void RemoveVersion(std::int64_t id);
  void MoveVersion(std::int64_t id, const std::string& path);
  void MarkImported();

 private:
  Database& database_;
  const std::string& source_;
};

// Every file ever accepted, as facts. Thread-safe. Each write is one transaction, and any method may throw StoreError.
class Store {
 public:
  enum class Access {
    kOwn,        // Creates the store if need be, and fails if another process owns it.
    kOwnOrRead,  // If another process owns it, reads the store as it is now.
    kRead,
    kEdit,  // Writes beside the owner, which notices.
  };

  // A newer or damaged store is refused, and left untouched.
  static Result<std::unique_ptr<Store>> Open(const std::filesystem::path& folder, Access access);
  static std::unique_ptr<Store> InMemory();
  ~Store();

  bool writable() const { return writable_; }

  // Differs from its last value if versions may have changed, in this process or another.
  std::int64_t Generation();
  std::int64_t SizeInBytes();
  void BackUp(const std::filesystem::path& folder);
  // For the owner to call now and then. Throws if the files on disk are no longer the ones that it opened. If it opened
  // them on a full disk, this lets `forget` in again once there is room.
  void CheckFiles();

  void Register(const std::vector<config::Source>& sources, Time now);
  std::vector<KnownSource> Sources();

  FileStates FileStatesOf(const std::string& source);
  void Write(const std::string& source, const std::function<void(SourceWriter&)>& write);

  // While the result is held, Write waits, so that what Versions lists can still be loaded.
  [[nodiscard]] std::unique_lock<std::mutex> HoldVersions() { return std::unique_lock(versions_mutex_); }
  std::vector<FileVersion> Versions();
  Report LoadReport(std::int64_t version);
  // Takes a suite out of each version. A version with no suite left loses its facts, but is still known as read.
  void Forget(const std::vector<std::pair<std::int64_t, std::string>>& versions_and_suites);

  std::vector<PublishTime> PublishTimes();
  void SavePublishTimes(const std::vector<PublishTime>& times);

  std::vector<CacheKey> CacheKeys();
  std::string LoadCached(CacheKey key);
  void UpdateCache(const std::map<CacheKey, std::string>& added, const std::vector<CacheKey>& removed);

 private:
  using OwnerLock = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;
  Store(const std::string& file, Database::Mode mode);

  void Transact(const std::function<void()>& write);

  OwnerLock owner_lock_{nullptr, std::fclose};
  const bool writable_;
  std::mutex versions_mutex_;  // Taken before mutex_.
  std::mutex mutex_;
  Database database_;
  std::atomic<std::int64_t> own_changes_ = 0;
};

}  // namespace tcid::store
