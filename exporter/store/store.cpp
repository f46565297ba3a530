#include "store/store.h"

#include <algorithm>

#include "store/facts.h"
#include "text/strings.h"

namespace tcid::store {
namespace {

constexpr int kNoFault = -1;

std::int64_t Signed(std::uint64_t bits) { return static_cast<std::int64_t>(bits); }

std::vector<std::string> SuitesIn(std::string_view lines) {
  const std::vector<std::string_view> suites = text::Split(lines, '\n');
  return {suites.begin(), suites.end() - 1};
}

}  // namespace

void SourceWriter::Note(const std::string& path, const FileState& state) {
  const auto& problem = state.problem;
  database_.Execute("INSERT OR REPLACE INTO sightings VALUES (?, ?, ?, ?, ?, ?)", source_, path, state.stamp,
                    problem ? static_cast<int>(problem->fault) : kNoFault, problem ? problem->message : "",
                    state.version);
}

void SourceWriter::Unnote(const std::string& path) {
  database_.Execute("DELETE FROM sightings WHERE source = ? AND path = ?", source_, path);
}

std::int64_t SourceWriter::AddVersion(const FileVersion& version, std::string_view packed_report) {
  const std::string header = PackHeader(version.header);
  database_.Execute("INSERT INTO versions VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, '')", source_, version.path,
                    Signed(version.hash), version.modified, version.arrived, version.backfilled, version.named_directly,
                    Blob{header});
  const std::int64_t id = database_.QueryInteger("SELECT last_insert_rowid()");
  database_.Execute("INSERT INTO reports VALUES (?, ?)", id, Blob{packed_report});
  return id;
}

void SourceWriter::RemoveVersion(std::int64_t id) {
  database_.Execute("DELETE FROM versions WHERE id = ? AND forgotten = ''", id);
  database_.Execute("DELETE FROM reports WHERE version = ? AND version NOT IN (SELECT id FROM versions)", id);
}

void SourceWriter::MoveVersion(std::int64_t id, const std::string& path) {
  database_.Execute("UPDATE versions SET path = ? WHERE id = ?", path, id);
}

void SourceWriter::MarkImported() { database_.Execute("UPDATE sources SET imported = 1 WHERE name = ?", source_); }

void Store::Transact(const std::function<void()>& write) {
  const std::scoped_lock lock(mutex_);
  database_.Transaction(write);
}

std::int64_t Store::Generation() {
  const std::scoped_lock lock(mutex_);
  return own_changes_ + database_.QueryInteger("PRAGMA data_version");
}

std::int64_t Store::SizeInBytes() {
  const std::scoped_lock lock(mutex_);
  return database_.QueryInteger("PRAGMA page_count") * database_.QueryInteger("PRAGMA page_size");
}

void Store::Register(const std::vector<config::Source>& sources, Time now) {
  Transact([&] {
    database_.Execute("UPDATE sources SET configured = 0");
    for (const config::Source& source : sources) {
      database_.Execute(
          "INSERT INTO sources (name, settings, registered) VALUES (?, ?, ?) "
          "ON CONFLICT DO UPDATE SET settings = excluded.settings, configured = 1",
          source.name, Blob{PackSource(source)}, now);
    }
  });
}

std::vector<KnownSource> Store::Sources() {
  const std::scoped_lock lock(mutex_);
  std::vector<KnownSource> sources;
  for (auto row = database_.Query("SELECT settings, registered, imported, configured FROM sources"); row.Next();) {
    sources.push_back({UnpackSource(row.Bytes(0)), row.TimeAt(1), row.Integer(2) != 0, row.Integer(3) != 0});
  }
  return sources;
}

FileStates Store::FileStatesOf(const std::string& source) {
  const std::scoped_lock lock(mutex_);
  FileStates states;
  Statement row = database_.Query(
      "SELECT s.path, stamp, fault, message, version, hash, modified "
      "FROM sightings s LEFT JOIN versions v ON v.id = s.version WHERE s.source = ?",
      source);
  while (row.Next()) {
    FileState& state = states[row.Text(0)];
    state = {row.Text(1), std::nullopt, row.Integer(4), static_cast<std::uint64_t>(row.Integer(5)), row.TimeAt(6)};
    if (row.Integer(2) != kNoFault) state.problem = Error{static_cast<Fault>(row.Integer(2)), row.Text(3)};
  }
  return states;
}

void Store::Write(const std::string& source, const std::function<void(SourceWriter&)>& write) {
  const auto hold = HoldVersions();
  SourceWriter writer(database_, source);
  Transact([&] { write(writer); });
  ++own_changes_;
}

std::vector<FileVersion> Store::Versions() {
  const std::scoped_lock lock(mutex_);
  std::vector<FileVersion> versions;
  for (auto row = database_.Query("SELECT * FROM versions ORDER BY id"); row.Next();) {
    versions.push_back({row.Integer(0), row.Text(1), row.Text(2), static_cast<std::uint64_t>(row.Integer(3)),
                        row.TimeAt(4), row.TimeAt(5), row.Integer(6) != 0, row.Integer(7) != 0,
                        UnpackHeader(row.Bytes(8)), SuitesIn(row.Bytes(9))});
  }
  return versions;
}

Report Store::LoadReport(std::int64_t version) {
  std::unique_lock lock(mutex_);
  std::string packed;
  if (auto row = database_.Query("SELECT data FROM reports WHERE version = ?", version); row.Next()) {
    packed = row.Text(0);
  }
  lock.unlock();
  if (packed.empty()) throw StoreError("a run was forgotten while it was being read");
  return UnpackReport(packed);
}

void Store::Forget(const std::vector<std::pair<std::int64_t, std::string>>& versions_and_suites) {
  Transact([&] {
    for (const auto& [id, suite] : versions_and_suites) {
      database_.Execute("UPDATE versions SET forgotten = forgotten || ? || char(10) WHERE id = ?", suite, id);
      Statement row = database_.Query("SELECT outline, forgotten FROM versions WHERE id = ?", id);
      if (!row.Next()) continue;
      const std::vector<std::string> forgotten = SuitesIn(row.Bytes(1));
      const auto is_gone = [&](const SuiteSize& part) { return std::ranges::count(forgotten, part.suite) > 0; };
      if (std::ranges::all_of(UnpackHeader(row.Bytes(0)).suites, is_gone)) {
        database_.Execute("DELETE FROM reports WHERE version = ?", id);
      }
    }
  });
  ++own_changes_;
}

std::vector<PublishTime> Store::PublishTimes() {
  const std::scoped_lock lock(mutex_);
  std::vector<PublishTime> times;
  for (auto row = database_.Query("SELECT hardware, suite, slot, time FROM effects"); row.Next();) {
    times.push_back({row.Text(0), row.Text(1), row.Text(2), row.TimeAt(3)});
  }
  return times;
}

void Store::SavePublishTimes(const std::vector<PublishTime>& times) {
  Transact([&] {
    for (const PublishTime& each : times) {
      database_.Execute("INSERT OR REPLACE INTO effects VALUES (?, ?, ?, ?)", each.hardware, each.suite, each.stable_id,
                        each.time);
    }
  });
}

std::vector<CacheKey> Store::CacheKeys() {
  const std::scoped_lock lock(mutex_);
  std::vector<CacheKey> keys;
  for (auto row = database_.Query("SELECT key, part FROM cache"); row.Next();) {
    keys.push_back({static_cast<std::uint64_t>(row.Integer(0)), static_cast<int>(row.Integer(1))});
  }
  return keys;
}

std::string Store::LoadCached(CacheKey key) {
  const std::scoped_lock lock(mutex_);
  Statement row = database_.Query("SELECT data FROM cache WHERE key = ? AND part = ?", Signed(key.key), key.part);
  if (!row.Next()) throw StoreError("the findings of a run are missing");
  return row.Text(0);
}

void Store::UpdateCache(const std::map<CacheKey, std::string>& added, const std::vector<CacheKey>& removed) {
  Transact([&] {
    for (const CacheKey& key : removed) {
      database_.Execute("DELETE FROM cache WHERE key = ? AND part = ?", Signed(key.key), key.part);
    }
    for (const auto& [key, data] : added) {
      database_.Execute("INSERT OR REPLACE INTO cache VALUES (?, ?, ?)", Signed(key.key), key.part, Blob{data});
    }
  });
}

}  // namespace tcid::store
