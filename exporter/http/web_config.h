#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "http/passwords.h"
#include "http/tls_context.h"
#include "results/result.h"

namespace tcid::http {

// What --web.config.file asks for, ready to use.
struct WebConfig {
  std::unique_ptr<const TlsContext> tls;                     // Null for plain HTTP.
  std::unique_ptr<const Passwords> passwords;                // Null if none is needed.
  std::vector<std::pair<std::string, std::string>> headers;  // For every response.
};

// Reads a file in the format of Prometheus's exporter-toolkit. Whatever cannot be honoured is an error.
// Adds to `files_used` each certificate and key file that it tried to read, also on failure.
Result<WebConfig> ReadWebConfig(const std::filesystem::path& file, std::vector<std::filesystem::path>& files_used);

}  // namespace tcid::http
