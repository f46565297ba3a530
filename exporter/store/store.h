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
#include <shared_mutex>
#include <span>
#include <string>
#include <unordered_set>
#include <vector>

#include "store/records.h"
#include "store/run_writer.h"
#include "store/source_writer.h"
#include "store/sqlite.h"
#include "text/texts.h"

namespace tcid::store {

// The facts of every file that was accepted, and the runs that they make.
// Thread-safe. Each write is one transaction, and any method may throw StoreError.
class Store {
 public:
  enum class Access {
    kOwn,        // Creates or converts the store if need be, and fails if another process owns it.
    kOwnOrRead,  // If another process owns it, or it has an older schema, the same as kRead.
    kRead,       // The store as it is now. Whatever is written goes to a private copy.
    kEdit,       // Writes while the owner runs, which notices.
    kVerify,     // Checks every record, and leaves the schema as it is. Only BackUp may be called.
  };

  // A newer or damaged store is refused, and left untouched.
  static Result<std::unique_ptr<Store>> Open(const std::filesystem::path& folder, Access access);
  static std::unique_ptr<Store> InMemory();
  ~Store();

  // Whether it was opened for reading, because sources are not to be read or cannot be.
  bool is_read_only() const { return is_read_only_; }
  bool is_in_memory() const { return is_in_memory_; }
  // From now on, whatever is written goes to a private copy, which is deleted at the end. Call it before any thread
  // starts to use the store.
  void LeaveAsItIs();

  std::int64_t SizeInBytes();
  void BackUp(const std::filesystem::path& folder);
  // For the owner to call now and then. Throws if the files on disk are no longer the ones that it opened. If it opened
  // them on a full disk, this lets `forget` in again once there is room.
  void CheckFiles();

  // Sources (source_rows.cpp).
  // Remembers these as the configured sources.
  void Register(const std::vector<config::Source>& sources, Time now);
  // Adds the sources that the store lacks. They count as configured only if no other source does.
  void RegisterForCommand(const std::vector<config::Source>& sources, Time now);
  std::vector<KnownSource> Sources();

  // Files (file_rows.cpp).
  FileStates FileStatesOf(const std::string& source);
  // Only these paths and what is below them.
  FileStates FileStatesOf(const std::string& source, const std::vector<std::string>& parts);
  // Those that were rejected, or hold results in a format for which there is no parser.
  FileStates FilesWithProblems(const std::string& source);
  int CountAcceptedFiles(const std::string& source);
  void Write(const std::string& source, const std::function<void(SourceWriter&)>& write);
  // The same, but it also survives a power cut once this returns.
  void WriteDurably(const std::string& source, const std::function<void(SourceWriter&)>& write);
  // By source, when it last took an upload.
  std::map<std::string, Time> LastUploads();

  // Those of the last week that no accepted upload has followed.
  std::vector<RefusedUpload> RefusedUploads(const std::string& source, Time now);
  // How often Write has been called, which tells whether the files' states may have changed.
  std::int64_t source_writes() const { return source_writes_; }

  FileVersions AllVersions();
  std::int64_t LastVersion();
  // The latest arrival among the versions that were backfilled, or whose id is at most the one given.
  Time LatestArrival(std::int64_t last_live_version);
  // A version that has been removed can be loaded until its run has been told.
  Report LoadReport(std::int64_t version);
  // Takes a suite out of each version. A version with no suite left loses its facts, but is still known as read.
  void Forget(const VersionsAndSuites& forgotten);

  // Runs (run_rows.cpp).
  void WriteRuns(const std::function<void(RunWriter&)>& write);
  RunsOrigin OriginOfRuns();
  // Whether this process or another has changed a file whose run has not been told.
  bool HasChangedFiles();
  RunsByStream TrackedRuns();
  // Of one branch that is not tracked, or of all.
  RunsByStream UntrackedRuns(const std::optional<std::string>& branch);
  std::vector<UntrackedBranch> UntrackedBranches(int most);      // The newest first.
  bool HasRun(const StreamId& stream, const std::string& name);  // With files.
  // These four are about the runs of branches that are not tracked. The first gives them by branch.
  std::map<std::string, std::set<std::int64_t>> RunsNotSearchedForFlakes();
  std::vector<FlakesOfRun> FlakesOfUntrackedRuns();
  std::size_t CountUntrackedRuns();
  std::string ExcusesOfRun(std::int64_t run);  // Empty if none are stored.
  RunRow RowOfRun(std::int64_t run);           // Empty if it is gone.
  FileVersions FilesOfRun(std::int64_t run);
  // The folders of runs that many newer ones have followed.
  std::unordered_set<std::string> OldRunFolders();
  // Returns how many accepted files it has removed. A run's refused uploads go with it (expiry.cpp).
  std::size_t ExpireUntrackedRuns(Time now);

  // Findings, streaks and known issues (findings_rows.cpp).
  std::int64_t LastFindingsId();
  bool HasUnusedFindings();
  // In step with `ids`. It never waits for a write.
  std::vector<std::string> LoadFindings(std::span<const std::int64_t> ids, FindingsPart part);
  std::optional<std::string> LoadState(std::int64_t findings);
  std::optional<std::int64_t> FindingsOfLastExpiredRun(const StreamId& stream);
  // Those that were open when the runs before the stream's first expired.
  std::vector<StreakRow> StreaksFromExpiredRuns(const StreamId& stream);
  // By the id of each known issue that has been added: see RunWriter::AddKnownIssue.
  std::map<std::uint64_t, std::map<StreamId, Time>> KnownIssueStarts();

  // Triage (triage_rows.cpp). Each write survives a power cut once it returns.
  Triage LoadTriage();
  // A record with the number 0 is new. Returns its number.
  std::int64_t SaveKnownIssue(const KnownIssueRecord& record);
  void AddIncidentNote(const IncidentNote& note);
  std::int64_t triage_writes() const { return triage_writes_; }

  // Names and messages (text_pages.cpp). New ones are saved with the next write. Never use them within a write.
  text::Texts& texts() { return *texts_; }
  // No text is removed while one of these exists. Hold it while you have ids that no stored row has.
  [[nodiscard]] std::shared_lock<std::shared_mutex> KeepTexts() { return std::shared_lock(texts_in_use_); }
  bool MayHaveManyUnusedTexts();
  // `mark_results` must mark every text that a run's packed outcomes have. It does nothing while texts are being kept.
  using MarkText = std::function<void(TextId)>;
  void RemoveUnusedTexts(const std::function<void(std::string_view outcomes, const MarkText&)>& mark_results);

  // Secrets (redaction.cpp).

  // Sets redactor(). If it has a pattern that the store has not been masked with, that is done now and for good, and
  // if anything was masked, all findings are dropped. Returns false, and does nothing, while texts are being kept.
  bool Redact(const text::Redactor& redactor);
  // For all that is to be stored. Use it only while you hold KeepTexts().
  const text::Redactor& redactor() const { return redactor_; }

 private:
  using OwnerLock = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;
  Store(const std::string& file, Database::Mode mode, Access access);

  void SetUp(int version);
  text::Texts::Stored StoredTexts();
  // What a write survives once it has returned.
  enum class Durability { kKill, kPowerCut };
  void Transact(const std::function<void()>& write, Durability durability = Durability::kKill);
  // On a connection of its own, if there is one.
  void Read(const std::function<void(Database&)>& read);
  void MaskStoredSecrets(const text::Redactor& redactor);
  bool EraseDeletedData();
  void ExpireRefusedUploads(const config::Source& source, Time now);

  OwnerLock owner_lock_{nullptr, std::fclose};
  bool is_read_only_;
  bool is_in_memory_;
  bool copy_before_writing_ = false;
  std::atomic<std::int64_t> source_writes_ = 0;
  std::atomic<std::int64_t> triage_writes_ = 0;
  std::mutex mutex_;
  Database database_;
  std::mutex reader_mutex_;
  std::optional<Database> reader_;          // Empty if there can be no second connection, or nothing is written.
  std::int64_t too_few_removed_files_ = 0;  // Spares counting the files again.
  std::shared_mutex texts_in_use_;
  std::optional<text::Texts> texts_;
  text::Redactor redactor_;
};

}  // namespace tcid::store
