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
#include "web/triage/triage_route.h"
#include "web/upload/upload_route.h"

namespace tcid::web {

// The path of an external URL, without a trailing slash: "/tcid", or empty.
std::string PathPrefixOf(std::string_view external_url);

// For the server's options. The probes carry no data, and an upload or a change through the API brings a token in place
// of a password.
bool NeedsNoPassword(const http::Request& request, std::string_view prefix);
bool StreamsBody(std::string_view path, std::string_view prefix);

// Answers every request from the present snapshot. Thread-safe.
// Routes answer both under the prefix and at the root, so a proxy may strip the prefix or leave it.
class Routes {
 public:
  using SnapshotSource = std::function<std::shared_ptr<const Snapshot>()>;
  using RefusalSource = std::function<std::map<std::string, std::uint64_t>()>;
  // `on_change` is called once a change to known issues or incidents is in the store.
  Routes(std::string prefix, SnapshotSource snapshot, RefusalSource refusals, UploadRoute& uploads,
         const std::function<void()>& on_change);

  http::Response Handle(const http::Request& request);

 private:
  static constexpr int kReadersOfAKind = 2;
  using Turns = std::counting_semaphore<kReadersOfAKind>;

  http::Response Dispatch(std::string_view route, std::string_view path, const http::Request& request);
  http::Response Change(std::string_view route, std::string_view path, const http::Request& request);
  http::Response Scrape(const Snapshot& snapshot, const http::Request& request);
  http::Response InTurn(Turns& turns, std::string_view path,
                        const std::function<http::Response(const Snapshot&)>& answer);

  const std::string prefix_;
  const SnapshotSource snapshot_;
  const RefusalSource refusals_;
  UploadRoute& uploads_;
  TriageRoute triage_;
  Turns read_turns_{kReadersOfAKind};
  Turns page_turns_{kReadersOfAKind};  // Of their own, so that a long remote read holds up no page.
  std::mutex mutex_;
  std::map<std::pair<std::string_view, int>, std::uint64_t> requests_;  // By route and status.
};

}  // namespace tcid::web
