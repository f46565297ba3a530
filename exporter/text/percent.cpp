#include "text/percent.h"

#include <curl/curl.h>

#include <memory>
#include <new>

namespace tcid::text {

std::string PercentEncoded(std::string_view text) {
  if (text.empty()) return "";  // libcurl takes a length of 0 to mean a C string.
  const std::unique_ptr<char, decltype(&curl_free)> encoded(
      curl_easy_escape(nullptr, text.data(), static_cast<int>(text.size())), curl_free);
  if (!encoded) throw std::bad_alloc();
  return encoded.get();
}

std::string PercentDecoded(std::string_view text) {
  if (text.empty()) return "";
  int size = 0;
  const std::unique_ptr<char, decltype(&curl_free)> decoded(
      curl_easy_unescape(nullptr, text.data(), static_cast<int>(text.size()), &size), curl_free);
  if (!decoded) throw std::bad_alloc();
  return {decoded.get(), static_cast<std::size_t>(size)};
}

}  // namespace tcid::text
