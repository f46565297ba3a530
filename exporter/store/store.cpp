#include "store/store.h"

#include "store/facts.h"
#include "store/rows.h"

namespace tcid::store {

void Store::Transact(const std::function<void()>& write) {
  const std::scoped_lock lock(mutex_);
  database_.Transaction(write);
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

void Store::RegisterForCommand(const std::vector<config::Source>& sources, Time now) {
  Transact([&] {
    const bool is_first = database_.QueryInteger("SELECT count(*) FROM sources WHERE configured") == 0;
    for (const config::Source& source : sources) {
      database_.Execute("INSERT OR IGNORE INTO sources (name, settings, registered, configured) VALUES (?, ?, ?, ?)",
                        source.name, Blob{PackSource(source)}, now, is_first);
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

std::vector<CacheKey> Store::CacheKeys() {
  const std::scoped_lock lock(mutex_);
  std::vector<CacheKey> keys;
  for (auto row = database_.Query("SELECT key, part FROM cache"); row.Next();) {
    keys.push_back({Unsigned(row.Integer(0)), static_cast<int>(row.Integer(1))});
  }
  return keys;
}

std::optional<std::string> Store::LoadCached(CacheKey key) {
  const std::scoped_lock lock(reader_ ? reader_mutex_ : mutex_);
  Database& database = reader_ ? *reader_ : database_;
  Statement row = database.Query("SELECT data FROM cache WHERE key = ? AND part = ?", Signed(key.key), key.part);
  return row.Next() ? std::optional(row.Text(0)) : std::nullopt;
}

void Store::UpdateCache(const CacheEntries& added, const std::vector<CacheKey>& removed) {
  Transact([&] {
    for (const CacheKey& key : removed) {
      database_.Execute("DELETE FROM cache WHERE key = ? AND part = ?", Signed(key.key), key.part);
    }
    for (const auto& [key, data] : added) {
      database_.Execute("INSERT OR REPLACE INTO cache VALUES (?, ?, ?)", Signed(key.key), key.part, Blob{*data});
    }
  });
}

}  // namespace tcid::store
