#pragma once

#include <csignal>
#include <stop_token>
#include <thread>

#include "process/wakeup.h"

namespace tcid::cli {

// Takes the daemon's signals on a thread of its own, which never waits for anything else. If the process is still there
// shortly after SIGTERM or SIGINT, whatever it is doing, that thread ends it. This is safe, since every write is one
// transaction. Create it before any other thread starts.
class Signals {
 public:
  Signals();

  // True at SIGHUP, and false once the daemon is to stop.
  bool WaitForReload();

 private:
  void Take(const std::stop_token& stop);

  sigset_t signals_{};
  process::Wakeup reload_;
  std::stop_source stopping_;
  std::jthread thread_;
};

}  // namespace tcid::cli
