#pragma once

#include <cstdint>
#include <optional>
#include <string>

// What the file system says about a database's files. Nothing here opens the database file itself: closing any
// descriptor of it would release all of SQLite's locks in this process.
namespace tcid::store {

// The write-ahead log of a database file.
std::string LogOf(const std::string& database);

// Tells a file from another one that has taken its name.
struct FileId {
  std::uint64_t device = 0;
  std::uint64_t inode = 0;

  bool operator==(const FileId&) const = default;
};
std::optional<FileId> IdOf(const std::string& file);

// Changes whenever a writer overwrites something that a reader may need. Appending to the log does not change it.
std::string OverwriteStampOf(const std::string& database);

// Whether the disk takes enough bytes for the index that SQLite shares between processes. Finds out by writing them.
bool HasRoomForSharedIndex(const std::string& database);

}  // namespace tcid::store
