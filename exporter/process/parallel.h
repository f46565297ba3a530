#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <future>
#include <thread>
#include <vector>

namespace tcid::process {

// Calls work(0) to work(count - 1) on a few threads, this one among them. An exception reaches the caller.
template <typename Work>
void InParallel(std::size_t count, const Work& work) {
  constexpr unsigned kMostThreads = 4;  // Each holds a whole file or run in memory.
  std::atomic<std::size_t> next = 0;
  const auto drain = [&] {
    for (std::size_t index = next++; index < count; index = next++) work(index);
  };
  const std::size_t threads = std::min<std::size_t>(count, std::min(std::thread::hardware_concurrency(), kMostThreads));
  std::vector<std::future<void>> others;
  for (std::size_t started = 1; started < threads; ++started) others.push_back(std::async(std::launch::async, drain));
  drain();
  for (std::future<void>& other : others) other.get();
}

}  // namespace tcid::process
