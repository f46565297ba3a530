// Preloaded into the exporter, this makes the files below $FAULT_FOLDER misbehave. A fault lasts for as long as a file
// with its name is in the folder $FAULT_SWITCHES. With $FAULT_WRITES_LEFT, the disk is full after that many writes.
// With $FAULT_KILLS, a write that fails kills the process. With $FAULT_CLOCK_AHEAD, the clock is that many seconds
// ahead.

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <climits>
#include <csignal>
#include <cstdarg>
#include <cstdlib>
#include <ctime>
#include <string>
#include <string_view>

namespace {

std::string Switch(const char* name) { return std::string(std::getenv("FAULT_SWITCHES")) + "/" + name; }

bool IsOn(const char* fault) {
  const int callers_errno = errno;
  const bool on = access(Switch(fault).c_str(), F_OK) == 0;
  errno = callers_errno;
  return on;
}

// Lets a test know that the fault has struck.
void NoteStrike() { close(creat(Switch("struck").c_str(), 0600)); }

bool IsAffected(std::string_view path) { return path.starts_with(std::getenv("FAULT_FOLDER")); }

bool IsAffected(int descriptor) {
  std::array<char, PATH_MAX> path{};
  const std::string link = "/proc/self/fd/" + std::to_string(descriptor);
  return readlink(link.c_str(), path.data(), path.size() - 1) > 0 && IsAffected(path.data());
}

// As on a hard NFS mount, no signal ends the wait.
void HangWhile(const char* fault) {
  if (IsOn(fault)) NoteStrike();
  while (IsOn(fault)) usleep(10'000);
}

// Sets errno if a write is to fail.
bool RefusesWrite(int descriptor) {
  static const char* const kLimit = std::getenv("FAULT_WRITES_LEFT");
  static std::atomic<long> writes_left = kLimit == nullptr ? LONG_MAX : std::atol(kLimit);
  if (!IsAffected(descriptor)) return false;
  const bool full = writes_left-- <= 0 || IsOn("disk_full");
  if (!full && !IsOn("writes_fail")) return false;
  NoteStrike();
  if (std::getenv("FAULT_KILLS") != nullptr) raise(SIGKILL);
  errno = full ? ENOSPC : EIO;
  return true;
}

}  // namespace

#define REAL(function) reinterpret_cast<decltype(&function)>(dlsym(RTLD_NEXT, #function))

extern "C" {

int stat(const char* path, struct stat* status) {
  if (IsAffected(path)) HangWhile("listing_hangs");
  return REAL(stat)(path, status);
}

ssize_t read(int descriptor, void* buffer, size_t size) {
  if (IsAffected(descriptor)) {
    HangWhile("reads_hang");
    if (IsOn("reads_denied")) {
      errno = EACCES;
      return -1;
    }
  }
  return REAL(read)(descriptor, buffer, size);
}

// SQLite takes a lock for each transaction, even if the pages are in its cache.
int fcntl64(int descriptor, int command, ...) {
  va_list arguments;
  va_start(arguments, command);
  void* const argument = va_arg(arguments, void*);
  va_end(arguments);
  if (IsAffected(descriptor)) HangWhile("locks_hang");
  if (IsAffected(descriptor) && IsOn("locks_are_slow")) usleep(5'000);
  return REAL(fcntl64)(descriptor, command, argument);
}

ssize_t write(int descriptor, const void* buffer, size_t size) {
  return RefusesWrite(descriptor) ? -1 : REAL(write)(descriptor, buffer, size);
}

ssize_t pwrite(int descriptor, const void* buffer, size_t size, off_t offset) {
  return RefusesWrite(descriptor) ? -1 : REAL(pwrite)(descriptor, buffer, size, offset);
}

ssize_t pwrite64(int descriptor, const void* buffer, size_t size, off64_t offset) {
  return RefusesWrite(descriptor) ? -1 : REAL(pwrite64)(descriptor, buffer, size, offset);
}

int clock_gettime(clockid_t clock, timespec* time) {
  static const char* const kAhead = std::getenv("FAULT_CLOCK_AHEAD");
  const int result = static_cast<int>(syscall(SYS_clock_gettime, clock, time));
  if (clock == CLOCK_REALTIME && kAhead != nullptr) time->tv_sec += std::atol(kAhead);
  return result;
}

}  // extern "C"
