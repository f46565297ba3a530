#include "http/passwords.h"

#include <crypt.h>
#include <openssl/crypto.h>
#include <openssl/evp.h>
#include <openssl/sha.h>

#include <algorithm>
#include <memory>

#include "text/pattern.h"
#include "text/strings.h"

namespace tcid::http {
namespace {

constexpr int kMaxQueuedHashes = 16;

// "user:password", or nothing if the header is not of the basic scheme.
std::string BasicCredentials(std::string_view authorization) {
  constexpr std::string_view kScheme = "basic ";
  if (text::Lowercase(authorization.substr(0, kScheme.size())) != kScheme) return "";
  std::string_view base64 = text::Trim(authorization.substr(kScheme.size()));

  std::string decoded(base64.size(), '\0');
  int size = EVP_DecodeBlock(reinterpret_cast<unsigned char*>(decoded.data()),
                             reinterpret_cast<const unsigned char*>(base64.data()), static_cast<int>(base64.size()));
  while (text::ConsumeSuffix(base64, "=")) --size;
  decoded.resize(std::max(size, 0));
  return decoded;
}

std::string Sha256Of(std::string_view bytes) {
  std::string digest(SHA256_DIGEST_LENGTH, '\0');
  SHA256(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(),
         reinterpret_cast<unsigned char*>(digest.data()));
  return digest;
}

bool EqualInConstantTime(std::string_view a, std::string_view b) {
  return a.size() == b.size() && CRYPTO_memcmp(a.data(), b.data(), a.size()) == 0;
}

bool MatchesBcrypt(const std::string& password, const std::string& hash) {
  const auto scratch = std::make_unique<crypt_data>();
  const char* computed = crypt_r(password.c_str(), hash.c_str(), scratch.get());
  return computed != nullptr && EqualInConstantTime(computed, hash);
}

}  // namespace

bool IsBcryptHash(std::string_view text) {
  static const text::Pattern kBcrypt(R"(\$2[aby]\$(?:0[4-9]|[12]\d|3[01])\$[./A-Za-z0-9]{53})");
  return kBcrypt.MatchesWhole(text);
}

bool HasBearerToken(std::string_view authorization, const std::vector<std::string>& tokens) {
  constexpr std::string_view kScheme = "bearer ";
  if (text::Lowercase(authorization.substr(0, kScheme.size())) != kScheme) return false;
  const std::string given = Sha256Of(text::Trim(authorization.substr(kScheme.size())));
  const auto matches = [&given](const std::string& token) { return EqualInConstantTime(given, Sha256Of(token)); };
  return std::ranges::count_if(tokens, matches) > 0;
}

std::string UserOf(std::string_view authorization) {
  return std::string(text::Before(BasicCredentials(authorization), ":"));
}

Passwords::Passwords(std::map<std::string, std::string> hashes) : hashes_(std::move(hashes)) {}

std::optional<HttpError> Passwords::Check(std::string_view authorization) const {
  const HttpError denied{Refusal::kUnauthorized, 401, "a valid user name and password are needed"};
  const std::string credentials = BasicCredentials(authorization);
  const std::size_t colon = credentials.find(':');
  // bcrypt would end the password at a NUL.
  if (colon == std::string::npos || credentials.find('\0') != std::string::npos) return denied;
  const std::string user = credentials.substr(0, colon);
  const std::string password = credentials.substr(colon + 1);

  // An unknown name borrows some user's hash, always the same one, so that it takes as long as a known name even when
  // the users' costs differ.
  const auto known = hashes_.find(user);
  const auto borrowed =
      std::next(hashes_.begin(), std::ptrdiff_t(text::Fingerprint(hashes_.begin()->second + user) % hashes_.size()));
  const std::string& hash = (known != hashes_.end() ? known : borrowed)->second;
  const std::string digest = Sha256Of(hash + password);
  if (WasAccepted(user, digest)) return std::nullopt;

  if (++queued_ > kMaxQueuedHashes) {
    --queued_;
    return HttpError{Refusal::kBusy, 429, "too many passwords are being checked; try again"};
  }
  const std::lock_guard turn(hashing_);
  --queued_;
  if (WasAccepted(user, digest)) return std::nullopt;
  if (!MatchesBcrypt(password, hash) || known == hashes_.end()) return denied;

  const std::lock_guard lock(accepted_mutex_);
  accepted_[user] = digest;
  return std::nullopt;
}

bool Passwords::WasAccepted(const std::string& user, const std::string& digest) const {
  const std::lock_guard lock(accepted_mutex_);
  const auto found = accepted_.find(user);
  return found != accepted_.end() && EqualInConstantTime(found->second, digest);
}

}  // namespace tcid::http
