#include "store/seal.h"

#include <fmt/core.h>
#include <zstd.h>

#include <memory>

#include "store/sqlite.h"
#include "text/strings.h"

namespace tcid::store {
namespace {

constexpr std::size_t kChecksumSize = 16;
constexpr std::size_t kWorthCompressing = 1024;
constexpr int kZstdLevel = 1;
constexpr char kPlain = 'p';
constexpr char kZstd = 'z';

std::string ChecksumOf(std::string_view bytes) { return fmt::format("{:016x}", text::Fingerprint(bytes)); }

std::string Compressed(std::string_view bytes) {
  // Left uninitialised, so that the pages which the output never reaches cost nothing.
  const std::size_t capacity = ZSTD_compressBound(bytes.size());
  const auto buffer = std::make_unique_for_overwrite<char[]>(capacity);  // NOLINT(modernize-avoid-c-arrays)
  const std::size_t size = ZSTD_compress(buffer.get(), capacity, bytes.data(), bytes.size(), kZstdLevel);
  if (ZSTD_isError(size) != 0) throw StoreError(ZSTD_getErrorName(size));
  return {buffer.get(), size};
}

}  // namespace

std::string Seal(std::string_view bytes) {
  const std::string body = bytes.size() < kWorthCompressing ? kPlain + std::string(bytes) : kZstd + Compressed(bytes);
  return ChecksumOf(body) + body;
}

bool IsIntact(std::string_view sealed) {
  return sealed.size() > kChecksumSize && sealed.starts_with(ChecksumOf(sealed.substr(kChecksumSize)));
}

std::string Unseal(std::string_view sealed) {
  if (!IsIntact(sealed)) throw StoreError("a record does not match its checksum");
  const std::string_view payload = sealed.substr(kChecksumSize + 1);
  if (sealed[kChecksumSize] == kPlain) return std::string(payload);
  std::string bytes(ZSTD_getFrameContentSize(payload.data(), payload.size()), '\0');
  const std::size_t size = ZSTD_decompress(bytes.data(), bytes.size(), payload.data(), payload.size());
  if (ZSTD_isError(size) != 0) throw StoreError(ZSTD_getErrorName(size));
  return bytes;
}

}  // namespace tcid::store
