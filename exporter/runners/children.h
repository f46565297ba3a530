#pragma once

#include <chrono>
#include <csignal>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "results/result.h"
#include "results/time.h"

namespace tcid::runners {

using Words = std::vector<std::string>;
using Clock = std::chrono::steady_clock;

// A program to start. No shell reads its words.
struct Launch {
  Words words;
  std::map<std::string, std::string> variables;  // Set on top of this process's own.
  std::filesystem::path output;                  // For its standard output. Empty: this process's standard error.
  std::filesystem::path errors;                  // Likewise for its standard error.
};

// Runs programs one at a time, each in a process group of its own, and leaves nothing of that group behind.
//
// While it lives, a signal such as SIGTERM ends the child and not this process, which can then clean up. No other
// thread may be running.
class Children {
 public:
  explicit Children(Clock::time_point deadline);
  Children(const Children&) = delete;
  Children& operator=(const Children&) = delete;
  ~Children();

  enum class Ending { kSucceeded, kFailed, kStopped };

  // The program is stopped by a signal, at the deadline, or after `longest`. An error means that it could not start.
  Result<Ending> Run(const Launch& launch, Duration longest = 365 * kDay);
  // For what must not stop halfway, such as a checkout. It also runs after a signal or the deadline.
  Result<Ending> RunToEnd(const Launch& launch);

  // Whether a signal has come or the deadline has passed. Run then starts nothing.
  bool MustStop();
  int signal() const { return signal_; }  // 0 if none has come.

  // A folder for the programs' files. It is removed with this object.
  const std::filesystem::path& scratch() const { return scratch_; }

 private:
  Result<pid_t> Start(const Launch& launch) const;
  void WaitForSignal(Clock::duration longest);

  const Clock::time_point deadline_;
  sigset_t signals_{};
  sigset_t mask_before_{};
  int signal_ = 0;
  std::filesystem::path scratch_;  // Empty if it could not be made.
};

}  // namespace tcid::runners
