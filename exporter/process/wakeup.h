#pragma once

#include <condition_variable>
#include <mutex>
#include <stop_token>
#include <utility>

#include "results/time.h"

namespace tcid::process {

// Lets any thread wake one that waits. A ring is kept until it has been heard.
class Wakeup {
 public:
  void Ring() {
    const std::scoped_lock lock(mutex_);
    rung_ = true;
    changed_.notify_one();
  }

  // Returns whether it was rung.
  bool Wait(Duration longest, const std::stop_token& stop = {}) {
    std::unique_lock lock(mutex_);
    changed_.wait_for(lock, stop, longest, [this] { return rung_; });
    return std::exchange(rung_, false);
  }

 private:
  std::mutex mutex_;
  std::condition_variable_any changed_;
  bool rung_ = false;
};

}  // namespace tcid::process
