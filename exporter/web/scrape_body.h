#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "http/message.h"

namespace tcid::web {

// The large part of /metrics, compressed once. A scrape only appends a short tail to it.
class ScrapeBody {
 public:
  explicit ScrapeBody(std::string text);

  http::Response Plain(std::string tail) const;
  // One gzip member, not two: curl drops a second one.
  http::Response Gzipped(const std::string& tail) const;

 private:
  std::shared_ptr<const std::string> text_;
  std::shared_ptr<const std::string> gzip_start_;  // Ends on a byte boundary, with its deflate stream still open.
  std::uint32_t crc_;
};

}  // namespace tcid::web
