// The methods of Database with which a store's owner looks after the files that it has open.

#include <fmt/core.h>
#include <sqlite3.h>

#include "store/sqlite.h"

namespace tcid::store {
namespace {

// The size and the first page, which holds SQLite's counters. They are read through SQLite's own descriptor.
std::string SizeAndFirstPage(sqlite3* database) {
  sqlite3_file* file = nullptr;
  sqlite3_file_control(database, "main", SQLITE_FCNTL_FILE_POINTER, &file);
  sqlite3_int64 size = 0;
  std::string page(4096, '\0');
  if (file->pMethods->xFileSize(file, &size) != SQLITE_OK ||
      file->pMethods->xRead(file, page.data(), static_cast<int>(page.size()), 0) == SQLITE_IOERR_READ) {
    return "";
  }
  return fmt::format("{} {}", size, page);
}

}  // namespace

std::string Database::FileName() const { return sqlite3_db_filename(database_.get(), "main"); }

void Database::OwnFiles() {
  Execute("PRAGMA user_version");  // The first read creates the log.
  owned_ = OwnedFiles{.database = IdOf(FileName()), .log = IdOf(LogOf(FileName()))};
  NoteOwnWrite();
}

void Database::NoteOwnWrite() {
  if (owned_) owned_->content = SizeAndFirstPage(database_.get());
}

void Database::CheckOwnedFiles() {
  if (!owned_) return;
  const std::string file = FileName();
  const std::string log = LogOf(file);

  // Either is empty if the disk could not be read, which says nothing about what is on it.
  const std::string content = SizeAndFirstPage(database_.get());
  if (!content.empty() && !owned_->content.empty() && content != owned_->content) {
    sqlite3_db_config(database_.get(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, nullptr);
    throw AccessError(fmt::format(
        "{} was overwritten by another program. Stop the exporter, and put a backup in place of the folder", file));
  }

  const bool database_is_gone = IdOf(file) != owned_->database;
  if (database_is_gone || (owned_->log && IdOf(log) != owned_->log)) {
    // Empty the log into the file that is open. If that was only moved, it is then whole. If it was replaced, the next
    // start does not apply this log to the replacement, which would damage it.
    sqlite3_wal_checkpoint_v2(database_.get(), "main", SQLITE_CHECKPOINT_TRUNCATE, nullptr, nullptr);
    NoteOwnWrite();
    throw AccessError(
        fmt::format("{} was deleted, moved or replaced. Restart the exporter", database_is_gone ? file : log));
  }
}

void Database::ShareIfThereIsRoom() {
  if (!exclusive_ || !HasRoomForSharedIndex(FileName())) return;
  // A log that was opened without the shared index has to be closed before SQLite lets go of its lock.
  owned_->log.reset();
  try {
    ExecuteScript("PRAGMA journal_mode = DELETE; PRAGMA locking_mode = NORMAL; PRAGMA journal_mode = WAL");
    OwnFiles();
    exclusive_ = false;
  } catch (const StoreError&) {
    NoteOwnWrite();
    throw;
  }
}

}  // namespace tcid::store
