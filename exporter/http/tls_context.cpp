#include "http/tls_context.h"

#include <arpa/inet.h>
#include <fmt/format.h>
#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

#include <algorithm>
#include <array>
#include <stdexcept>

#include "text/strings.h"

namespace tcid::http {
namespace {

template <typename T>
using OpenSslOwned = std::unique_ptr<T, void (*)(T*)>;

OpenSslOwned<BIO> PemReader(const std::string& pem) {
  return {BIO_new_mem_buf(pem.data(), static_cast<int>(pem.size())), BIO_free_all};
}

// Without this, OpenSSL asks on the terminal.
int NoPassphrase(char* /*buffer*/, int /*size*/, int /*writing*/, void* /*data*/) { return -1; }

Result<std::vector<OpenSslOwned<X509>>> ReadCertificates(const std::string& pem) {
  ERR_clear_error();
  const auto reader = PemReader(pem);
  std::vector<OpenSslOwned<X509>> certificates;
  while (X509* next = PEM_read_bio_X509(reader.get(), nullptr, NoPassphrase, nullptr)) {
    certificates.emplace_back(next, X509_free);
  }
  const bool read_to_the_end = ERR_GET_REASON(ERR_peek_last_error()) == PEM_R_NO_START_LINE;
  const std::string cause = TakeTlsError();
  if (!read_to_the_end) return Fail(Fault::kMalformed, "holds a damaged certificate: " + cause);
  if (certificates.empty()) return Fail(Fault::kMalformed, "holds no certificate in PEM form");
  return certificates;
}

// Its DNS names, mail addresses, URIs and IP addresses.
std::vector<std::string> AlternativeNames(const X509* certificate) {
  const OpenSslOwned<GENERAL_NAMES> all(
      static_cast<GENERAL_NAMES*>(X509_get_ext_d2i(certificate, NID_subject_alt_name, nullptr, nullptr)),
      GENERAL_NAMES_free);
  std::vector<std::string> names;
  for (int i = 0; i < sk_GENERAL_NAME_num(all.get()); ++i) {
    int type = 0;
    const void* value = GENERAL_NAME_get0_value(sk_GENERAL_NAME_value(all.get(), i), &type);
    if (type != GEN_DNS && type != GEN_EMAIL && type != GEN_URI && type != GEN_IPADD) continue;
    const auto* bytes = reinterpret_cast<const char*>(ASN1_STRING_get0_data(static_cast<const ASN1_STRING*>(value)));
    const int size = ASN1_STRING_length(static_cast<const ASN1_STRING*>(value));
    if (type != GEN_IPADD) {
      names.emplace_back(bytes, size);
    } else if (size == sizeof(in_addr) || size == sizeof(in6_addr)) {
      std::array<char, INET6_ADDRSTRLEN> address{};
      names.emplace_back(
          inet_ntop(size == sizeof(in_addr) ? AF_INET : AF_INET6, bytes, address.data(), address.size()));
    }
  }
  return names;
}

}  // namespace

std::string TakeTlsError() {
  const char* reason = ERR_reason_error_string(ERR_peek_error());
  ERR_clear_error();
  return reason != nullptr ? reason : "no reason given";
}

TlsContext::TlsContext() : context_(SSL_CTX_new(TLS_server_method()), SSL_CTX_free) {
  if (!context_) throw std::runtime_error("cannot set up OpenSSL: " + TakeTlsError());
  LimitVersions(TLS1_2_VERSION, TLS1_3_VERSION);
  // No resumption: every connection is judged by the configuration in force, and no cache grows.
  SSL_CTX_set_options(&native(), SSL_OP_NO_TICKET | SSL_OP_NO_RENEGOTIATION | SSL_OP_CIPHER_SERVER_PREFERENCE);
  SSL_CTX_set_session_cache_mode(&native(), SSL_SESS_CACHE_OFF);
  SSL_CTX_set_num_tickets(&native(), 0);
  SSL_CTX_set_mode(&native(), SSL_MODE_ENABLE_PARTIAL_WRITE | SSL_MODE_RELEASE_BUFFERS | SSL_MODE_NO_AUTO_CHAIN);
  SSL_CTX_set_cert_verify_callback(&native(), VerifyClient, this);
}

Result<void> TlsContext::UseCertificateChain(const std::string& pem) {
  const auto chain = ReadCertificates(pem);
  if (!chain) return Fail(chain.error());
  for (const auto& certificate : *chain) {
    const auto used = certificate == chain->front() ? SSL_CTX_use_certificate(&native(), certificate.get())
                                                    : SSL_CTX_add1_chain_cert(&native(), certificate.get());
    if (used != 1) return Fail(Fault::kMalformed, "cannot be used: " + TakeTlsError());
  }
  return {};
}

Result<void> TlsContext::UseKey(const std::string& pem) {
  const OpenSslOwned<EVP_PKEY> key(PEM_read_bio_PrivateKey(PemReader(pem).get(), nullptr, NoPassphrase, nullptr),
                                   EVP_PKEY_free);
  const bool used =
      key && SSL_CTX_use_PrivateKey(&native(), key.get()) == 1 && SSL_CTX_check_private_key(&native()) == 1;
  ERR_clear_error();
  if (used) return {};
  if (key) return Fail(Fault::kMalformed, "is not the key of the certificate");
  if (text::Contains(pem, "ENCRYPTED")) return Fail(Fault::kMalformed, "has a passphrase; remove it with openssl pkey");
  return Fail(Fault::kMalformed, "holds no private key in PEM form");
}

Result<void> TlsContext::TrustClientAuthorities(const std::string& pem) {
  const auto authorities = ReadCertificates(pem);
  if (!authorities) return Fail(authorities.error());
  X509_STORE* trusted = SSL_CTX_get_cert_store(&native());
  // As in Go, a listed certificate is trusted even if it is not a root.
  X509_STORE_set_flags(trusted, X509_V_FLAG_PARTIAL_CHAIN);
  for (const auto& each : *authorities) {
    if (X509_STORE_add_cert(trusted, each.get()) != 1 || SSL_CTX_add_client_CA(&native(), each.get()) != 1) {
      return Fail(Fault::kMalformed, "cannot be used: " + TakeTlsError());
    }
  }
  return {};
}

void TlsContext::SetClientPolicy(ClientPolicy policy) {
  policy_ = std::move(policy);
  const int mode =
      (policy_.asks ? SSL_VERIFY_PEER : SSL_VERIFY_NONE) | (policy_.requires_one ? SSL_VERIFY_FAIL_IF_NO_PEER_CERT : 0);
  SSL_CTX_set_verify(&native(), mode, nullptr);
}

int TlsContext::VerifyClient(X509_STORE_CTX* chain, void* self) {
  const ClientPolicy& policy = static_cast<const TlsContext*>(self)->policy_;
  if (policy.verifies && X509_verify_cert(chain) != 1) return 0;
  if (policy.allowed_names.empty()) return 1;
  const std::vector<std::string> names = AlternativeNames(X509_STORE_CTX_get0_cert(chain));
  if (std::ranges::find_first_of(names, policy.allowed_names) != names.end()) return 1;
  X509_STORE_CTX_set_error(chain, X509_V_ERR_CERT_REJECTED);
  return 0;
}

void TlsContext::LimitVersions(int oldest, int newest) {
  SSL_CTX_set_min_proto_version(&native(), oldest);
  SSL_CTX_set_max_proto_version(&native(), newest);
}

Result<void> TlsContext::LimitCiphers(const std::vector<std::string>& names) {
  std::vector<std::string_view> chosen;
  for (const std::string& name : names) {
    const std::string_view own_name = OPENSSL_cipher_name(name.c_str());
    if (own_name == "(NONE)" || text::Contains(name, "_NULL_") || text::Contains(name, "_anon_")) {
      return Fail(Fault::kMalformed, fmt::format(R"("{}" is not a known and secure cipher suite)", name));
    }
    // Those of TLS 1.3 name no key exchange. Go accepts them here, to no effect.
    if (text::Contains(name, "_WITH_")) chosen.push_back(own_name);
  }
  if (names.empty()) return {};
  if (chosen.empty()) {
    SSL_CTX_set_min_proto_version(&native(), TLS1_3_VERSION);
  } else if (SSL_CTX_set_cipher_list(&native(), fmt::to_string(fmt::join(chosen, ":")).c_str()) != 1) {
    return Fail(Fault::kMalformed, "cannot be used: " + TakeTlsError());
  }
  return {};
}

Result<void> TlsContext::LimitCurves(const std::vector<std::string>& names) {
  std::string list = fmt::to_string(fmt::join(names, ":"));
  if (names.empty() || SSL_CTX_set1_groups_list(&native(), list.data()) == 1) return {};
  return Fail(Fault::kMalformed, "cannot be used: " + TakeTlsError());
}

void TlsContext::LetClientChooseCipher() { SSL_CTX_clear_options(&native(), SSL_OP_CIPHER_SERVER_PREFERENCE); }

}  // namespace tcid::http
