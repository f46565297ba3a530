#include "runners/children.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <system_error>

#include "text/strings.h"

namespace tcid::runners {
namespace {

std::vector<char*> PointersTo(Words& words) {
  std::vector<char*> pointers;
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

Words EnvironmentWith(const std::map<std::string, std::string>& variables) {
  Words entries;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    if (!variables.contains(std::string(text::Before(*entry, "=")))) entries.emplace_back(*entry);
  }
  for (const auto& [name, value] : variables) entries.push_back(fmt::format("{}={}", name, value));
  return entries;
}

// The child stays a zombie, so that its id, which is also its group's, cannot go to another process.
bool HasEnded(pid_t child) {
  siginfo_t info{};
  return waitid(P_PID, child, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

Children::Ending EndGroup(pid_t child) {
  kill(-child, SIGKILL);
  int status = 0;
  waitpid(child, &status, 0);
  return status == 0 ? Children::Ending::kSucceeded : Children::Ending::kFailed;
}

}  // namespace

Children::Children(Clock::time_point deadline) : deadline_(deadline) {
  std::signal(SIGCHLD, SIG_DFL);  // If it were ignored, children would leave no status.
  sigemptyset(&signals_);
  for (const int each : {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGPIPE, SIGTERM}) sigaddset(&signals_, each);
  pthread_sigmask(SIG_BLOCK, &signals_, &mask_before_);
  std::error_code error;
  std::string name = (std::filesystem::temp_directory_path(error) / "tcid-rerun-XXXXXX").string();
  if (mkdtemp(name.data()) != nullptr) scratch_ = std::filesystem::absolute(name, error);
}

Children::~Children() {
  std::error_code ignored;
  if (!scratch_.empty()) std::filesystem::remove_all(scratch_, ignored);
  pthread_sigmask(SIG_SETMASK, &mask_before_, nullptr);
}

Result<pid_t> Children::Start(const Launch& launch) const {
  if (scratch_.empty()) return Fail(Fault::kUnreadable, "cannot make a temporary folder; set TMPDIR");
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  const auto send = [&files](int descriptor, const std::filesystem::path& path) {
    if (!path.empty())
      posix_spawn_file_actions_addopen(&files, descriptor, path.c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0600);
  };
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_adddup2(&files, STDERR_FILENO, STDOUT_FILENO);
  send(STDOUT_FILENO, launch.output);
  send(STDERR_FILENO, launch.errors);

  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
  posix_spawnattr_setsigmask(&attributes, &mask_before_);
  sigset_t defaults = signals_;
  sigaddset(&defaults, SIGXFSZ);
  posix_spawnattr_setsigdefault(&attributes, &defaults);

  Words words = launch.words;
  Words environment = EnvironmentWith(launch.variables);
  pid_t child = 0;
  const int error = posix_spawnp(&child, words.front().c_str(), &files, &attributes, PointersTo(words).data(),
                                 PointersTo(environment).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  if (error == 0) return child;
  return Fail(Fault::kUnreadable,
              fmt::format("cannot start {}: {}", words.front(), std::generic_category().message(error)));
}

void Children::WaitForSignal(Clock::duration longest) {
  const std::chrono::nanoseconds wait = std::max(longest, Clock::duration(0));
  const timespec limit{wait.count() / std::nano::den, wait.count() % std::nano::den};
  if (const int taken = sigtimedwait(&signals_, nullptr, &limit); taken > 0 && taken != SIGCHLD) signal_ = taken;
}

bool Children::MustStop() {
  WaitForSignal({});
  return signal_ != 0 || Clock::now() >= deadline_;
}

Result<Children::Ending> Children::Run(const Launch& launch, Duration longest) {
  constexpr std::chrono::seconds kTimeToCleanUp{3};
  if (MustStop()) return Ending::kStopped;
  return Start(launch).map([&](pid_t child) {
    Clock::time_point until = std::min(deadline_, Clock::now() + longest);
    while (!HasEnded(child) && signal_ == 0 && Clock::now() < until) WaitForSignal(until - Clock::now());
    if (HasEnded(child) && signal_ == 0) return EndGroup(child);
    kill(-child, SIGTERM);
    until = Clock::now() + kTimeToCleanUp;
    while (!HasEnded(child) && Clock::now() < until) WaitForSignal(until - Clock::now());
    EndGroup(child);
    return Ending::kStopped;
  });
}

Result<Children::Ending> Children::RunToEnd(const Launch& launch) {
  return Start(launch).map([this](pid_t child) {
    while (!HasEnded(child)) WaitForSignal(kDay);
    return EndGroup(child);
  });
}

}  // namespace tcid::runners
