#include "sources/folder/files.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>

#include <algorithm>
#include <cerrno>
#include <memory>
#include <system_error>

#include "sources/folder/descriptor.h"

namespace tcid::sources {
namespace {

std::optional<Error> Obstacle(const struct stat& status, const config::Limits& limits) {
  if (!S_ISREG(status.st_mode)) return Error{Fault::kUnreadable, "not a regular file"};
  if (status.st_size <= limits.file_size) return std::nullopt;
  return Error{Fault::kOverLimit,
               fmt::format("{} bytes, over the limit of {} (limits.file_size)", status.st_size, limits.file_size)};
}

// Asks for huge pages where they fit: faulting in a large buffer 4 KB at a time costs more than reading the file.
std::string BufferOf(std::size_t size) {
  constexpr std::size_t kHugePage = 2 << 20;
  std::string buffer;
  buffer.reserve(size);
  void* start = buffer.data();
  if (std::size_t room = size; std::align(kHugePage, kHugePage, start, room) != nullptr) {
    madvise(start, room - room % kHugePage, MADV_HUGEPAGE);
  }
  buffer.resize(size);
  return buffer;
}

}  // namespace

Error SystemFault() { return {Fault::kUnreadable, std::generic_category().message(errno)}; }

void Describe(const struct stat& status, const config::Limits& limits, Entry& entry) {
  // The inode and its change time give away a rewrite that keeps the size and the modification time.
  entry.stamp += fmt::format("{} {} {}.{} {}.{};", status.st_ino, status.st_size, status.st_mtim.tv_sec,
                             status.st_mtim.tv_nsec, status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
  entry.size += status.st_size;
  const Time modified(std::chrono::seconds(status.st_mtim.tv_sec) + Duration(status.st_mtim.tv_nsec / 1'000'000));
  entry.modified = std::max(modified, entry.modified.value_or(modified));
  if (!entry.problem) entry.problem = Obstacle(status, limits);
}

Result<std::string> ReadFile(const std::filesystem::path& path, const config::Limits& limits) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC));
  struct stat status {};
  if (file.get() < 0 || fstat(file.get(), &status) != 0) return Fail(SystemFault());
  if (const auto obstacle = Obstacle(status, limits)) return Fail(*obstacle);

  const auto size = static_cast<std::size_t>(status.st_size);
  std::string bytes = BufferOf(size + kDropPadding);
  std::size_t filled = 0;
  while (filled < size) {
    const ssize_t count = read(file.get(), bytes.data() + filled, size - filled);
    if (count == 0) break;
    if (count < 0 && errno != EINTR) return Fail(SystemFault());
    filled += std::max<ssize_t>(count, 0);
  }
  bytes.resize(filled);
  return bytes;
}

}  // namespace tcid::sources
