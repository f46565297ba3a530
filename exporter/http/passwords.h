#pragma once

#include <atomic>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "http/refusal.h"

namespace tcid::http {

bool IsBcryptHash(std::string_view text);

// Whether the value of an Authorization header is "Bearer" and one of `tokens`. How long that takes depends neither on
// their content nor on their length.
bool HasBearerToken(std::string_view authorization, const std::vector<std::string>& tokens);

// The name in an Authorization header of the kind "Basic", unchecked. Empty for any other.
std::string UserOf(std::string_view authorization);

// HTTP basic authentication against bcrypt hashes. Thread-safe.
class Passwords {
 public:
  // `hashes` is by user name, is not empty, and holds only what IsBcryptHash accepts.
  explicit Passwords(std::map<std::string, std::string> hashes);

  // Empty if the value of an Authorization header names a user and that user's password.
  //
  // A user's first request costs a hash; later ones do not, and never wait for one. Hashes are computed one at a time
  // and few may queue, so guessing takes neither all processors nor all connections. An unknown user costs a hash too.
  std::optional<HttpError> Check(std::string_view authorization) const;

 private:
  bool WasAccepted(const std::string& user, const std::string& digest) const;

  const std::map<std::string, std::string> hashes_;
  mutable std::mutex hashing_;
  mutable std::atomic<int> queued_ = 0;
  mutable std::mutex accepted_mutex_;
  mutable std::map<std::string, std::string> accepted_;  // By user: a quick digest of the password last accepted.
};

}  // namespace tcid::http
