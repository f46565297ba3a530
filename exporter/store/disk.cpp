#include "store/disk.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <fstream>

namespace tcid::store {

std::string LogOf(const std::string& database) { return database + "-wal"; }

std::optional<FileId> IdOf(const std::string& file) {
  struct stat status {};
  if (stat(file.c_str(), &status) != 0) return std::nullopt;
  return FileId{status.st_dev, status.st_ino};
}

std::string OverwriteStampOf(const std::string& database) {
  struct stat status {};
  stat(database.c_str(), &status);
  std::string log_header(32, '\0');  // SQLite changes it each time that it starts the log again from the top.
  std::ifstream(LogOf(database), std::ios::binary).read(log_header.data(), std::ssize(log_header));
  return fmt::format("{} {} {} {}", status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec, log_header);
}

bool HasRoomForSharedIndex(const std::string& database) {
  const std::string bytes(256 << 10, 'x');  // The index starts at 32 KiB.
  const std::string trial = database + "-trial";
  const int descriptor = open(trial.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
  if (descriptor < 0) return false;
  unlink(trial.c_str());
  const bool fits = write(descriptor, bytes.data(), bytes.size()) == std::ssize(bytes);
  close(descriptor);
  return fits;
}

}  // namespace tcid::store
