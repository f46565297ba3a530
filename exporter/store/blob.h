#pragma once

#include <memory>
#include <streambuf>
#include <string>
#include <string_view>

struct ZSTD_CCtx_s;
struct ZSTD_DCtx_s;

// Every blob in the store has three parts: a letter for the compression, the payload, and 16 hex digits of checksum.
// SQLite checks its own structure but not what a blob holds. Both ways stream, so a large value is never in memory
// a second time.
namespace tcid::store {

bool IsIntact(std::string_view blob);

class BlobWriter : public std::streambuf {
 public:
  // Call once, after the last write.
  std::string Finish();

 private:
  std::streamsize xsputn(const char* bytes, std::streamsize count) override;
  enum class Flush { kMore, kEnd };
  void Compress(Flush flush);

  std::string pending_;
  std::string blob_;
  std::shared_ptr<ZSTD_CCtx_s> context_;
};

// Throws StoreError unless the blob is intact. It must outlive the reader.
class BlobReader : public std::streambuf {
 public:
  explicit BlobReader(std::string_view blob);

 private:
  int_type underflow() override;

  std::string_view compressed_;  // What is left of it.
  std::string plain_;
  std::shared_ptr<ZSTD_DCtx_s> context_;
};

}  // namespace tcid::store
