#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <semaphore>
#include <string>

#include "http/message.h"
#include "web/snapshot.h"

namespace tcid::web {

// The path of an external URL, without a trailing slash: "/tcid", or empty.
std::string PathPrefixOf(std::string_view external_url);

// Whether a path is one of the probes, which carry no data and need no password.
bool IsProbe(std::string_view path, std::string_view prefix);

// Answers every request from the present snapshot. Thread-safe.
// Routes answer both under the prefix and at the root, so a proxy may strip the prefix or leave it.
class Routes {
 public:
  using SnapshotSource = std::function<std::shared_ptr<const Snapshot>()>;
  using RefusalSource = std::function<std::map<std::string, std::uint64_t>()>;
  Routes(std::string prefix, SnapshotSource snapshot, RefusalSource refusals);

  http::Response Handle(const http::Request& request);

 private:
  http::Response Dispatch(std::string_view route, std::string_view path, const http::Request& request);
  http::Response Scrape(const Snapshot& snapshot, const http::Request& request);
  http::Response InTurn(const std::function<http::Response(const Snapshot&)>& answer);

  static constexpr int kHistoryReaders = 2;

  const std::string prefix_;
  const SnapshotSource snapshot_;
  const RefusalSource refusals_;
  std::counting_semaphore<kHistoryReaders> turns_{kHistoryReaders};
  std::mutex mutex_;
  std::map<std::pair<std::string_view, int>, std::uint64_t> requests_;  // By route and status.
};

}  // namespace tcid::web
