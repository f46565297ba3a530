#pragma once

#include <openssl/types.h>

#include <memory>
#include <string>
#include <vector>

#include "results/result.h"

namespace tcid::http {

// The server's side of TLS. Set it up on one thread; after that, any number of connections may use it at once.
// An error gives the cause, and the caller knows the place.
class TlsContext {
 public:
  struct ClientPolicy {
    bool asks = false;  // For a certificate.
    bool requires_one = false;
    bool verifies = false;                   // Against the client authorities.
    std::vector<std::string> allowed_names;  // One must be among its alternative names. Empty: any will do.
  };

  // TLS 1.2 and 1.3, with OpenSSL's ciphers and no client certificates.
  TlsContext();
  TlsContext(const TlsContext&) = delete;
  TlsContext& operator=(const TlsContext&) = delete;

  Result<void> UseCertificateChain(const std::string& pem);
  Result<void> UseKey(const std::string& pem);  // After the chain, whose first certificate it must match.
  Result<void> TrustClientAuthorities(const std::string& pem);
  void SetClientPolicy(ClientPolicy policy);

  void LimitVersions(int oldest, int newest);                        // Such as TLS1_2_VERSION.
  Result<void> LimitCiphers(const std::vector<std::string>& names);  // IANA's names. TLS 1.3 is not affected.
  Result<void> LimitCurves(const std::vector<std::string>& names);   // OpenSSL's names.
  void LetClientChooseCipher();

  SSL_CTX& native() const { return *context_; }

 private:
  static int VerifyClient(X509_STORE_CTX* chain, void* self);

  std::unique_ptr<SSL_CTX, void (*)(SSL_CTX*)> context_;
  ClientPolicy policy_;
};

// OpenSSL's first complaint on this thread, which it then forgets.
std::string TakeTlsError();

}  // namespace tcid::http
