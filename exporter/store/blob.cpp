#include "store/blob.h"

#include <fmt/core.h>
#include <zstd.h>

#include "store/sqlite.h"
#include "text/strings.h"

namespace tcid::store {
namespace {

constexpr std::size_t kChecksumSize = 16;
constexpr std::size_t kWorthCompressing = 1024;
constexpr std::size_t kChunkSize = 64 << 10;
constexpr int kZstdLevel = 1;
constexpr char kPlain = 'p';
constexpr char kZstd = 'z';

std::string ChecksumOf(std::string_view bytes) { return fmt::format("{:016x}", text::Fingerprint(bytes)); }

std::size_t CheckZstd(std::size_t result) {
  if (ZSTD_isError(result) != 0) throw StoreError(ZSTD_getErrorName(result));
  return result;
}

}  // namespace

bool IsIntact(std::string_view blob) {
  return blob.size() > kChecksumSize && blob.ends_with(ChecksumOf(blob.substr(0, blob.size() - kChecksumSize)));
}

std::string BlobWriter::Finish() {
  if (!context_ && pending_.size() < kWorthCompressing) {
    blob_ = kPlain + pending_;
  } else {
    Compress(Flush::kEnd);
  }
  return blob_ + ChecksumOf(blob_);
}

std::streamsize BlobWriter::xsputn(const char* bytes, std::streamsize count) {
  pending_.append(bytes, count);
  if (pending_.size() >= kChunkSize) Compress(Flush::kMore);
  return count;
}

void BlobWriter::Compress(Flush flush) {
  if (!context_) {
    context_.reset(ZSTD_createCCtx(), ZSTD_freeCCtx);
    CheckZstd(ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_compressionLevel, kZstdLevel));
    blob_ = kZstd;
  }
  ZSTD_inBuffer input{pending_.data(), pending_.size(), 0};
  for (bool done = false; !done;) {
    constexpr std::size_t kRoom = 16 << 10;
    blob_.resize(blob_.size() + kRoom);
    ZSTD_outBuffer output{blob_.data(), blob_.size(), blob_.size() - kRoom};
    const std::size_t unwritten = CheckZstd(
        ZSTD_compressStream2(context_.get(), &output, &input, flush == Flush::kEnd ? ZSTD_e_end : ZSTD_e_continue));
    blob_.resize(output.pos);
    done = flush == Flush::kEnd ? unwritten == 0 : input.pos == input.size;
  }
  pending_.clear();
}

BlobReader::BlobReader(std::string_view blob) {
  if (!IsIntact(blob)) throw StoreError("a record does not match its checksum");
  const std::string_view payload = blob.substr(1, blob.size() - 1 - kChecksumSize);
  if (blob.front() == kPlain) {
    plain_ = payload;
    setg(plain_.data(), plain_.data(), plain_.data() + plain_.size());
  } else {
    compressed_ = payload;
    plain_.resize(kChunkSize);
    context_.reset(ZSTD_createDCtx(), ZSTD_freeDCtx);
  }
}

BlobReader::int_type BlobReader::underflow() {
  if (!context_) return traits_type::eof();
  ZSTD_inBuffer input{compressed_.data(), compressed_.size(), 0};
  ZSTD_outBuffer output{plain_.data(), plain_.size(), 0};
  CheckZstd(ZSTD_decompressStream(context_.get(), &output, &input));
  compressed_.remove_prefix(input.pos);
  setg(plain_.data(), plain_.data(), plain_.data() + output.pos);
  return output.pos == 0 ? traits_type::eof() : traits_type::to_int_type(plain_.front());
}

}  // namespace tcid::store
