#include "store/blob.h"

#include <fmt/core.h>
#include <zstd.h>
#include <zstd_errors.h>

#include <memory>
#include <new>

#include "store/sqlite.h"

namespace tcid::store {
namespace {

std::size_t CheckZstd(std::size_t result) {
  if (ZSTD_getErrorCode(result) == ZSTD_error_memory_allocation) throw std::bad_alloc();
  if (ZSTD_isError(result) != 0) throw StoreError(kDamagedBlob);
  return result;
}

}  // namespace

// In steps, because the frames of schema 1 do not state their size, and a damaged frame can state any.
std::string ReadBlob(std::string_view frame) {
  constexpr std::size_t kMostBelievableRatio = 200;
  thread_local std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(nullptr, ZSTD_freeDCtx);
  if (!context) context.reset(ZSTD_createDCtx());
  if (!context) throw std::bad_alloc();
  CheckZstd(ZSTD_DCtx_reset(context.get(), ZSTD_reset_session_only));  // A damaged frame may have been left halfway.
  std::string bytes;
  ZSTD_inBuffer input{frame.data(), frame.size(), 0};
  std::size_t written = 0;
  // With room for all of it, zstd needs no buffer of its own.
  const std::size_t stated = ZSTD_getFrameContentSize(frame.data(), frame.size());
  const std::size_t step = 256 + (stated / kMostBelievableRatio <= frame.size() ? stated : 4 * frame.size());
  for (bool finished = false; !finished;) {
    bytes.resize(written + step);
    ZSTD_outBuffer output{bytes.data(), bytes.size(), written};
    finished = CheckZstd(ZSTD_decompressStream(context.get(), &output, &input)) == 0;
    written = output.pos;
    if (!finished && written < bytes.size()) throw StoreError(kDamagedBlob);  // The frame is cut short.
  }
  bytes.resize(written);
  return bytes;
}

std::string MakeBlob(std::string_view bytes) {
  // Level -1 builds no table of codes, which for a small blob takes longer than all the rest.
  constexpr std::size_t kSmallBlob = 2048;
  thread_local std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(nullptr, ZSTD_freeCCtx);
  if (!context) context.reset(ZSTD_createCCtx());
  if (!context) throw std::bad_alloc();
  CheckZstd(ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, bytes.size() < kSmallBlob ? -1 : 1));
  CheckZstd(ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1));
  // Left unfilled, so that only the small part which is written takes memory.
  const std::size_t room = ZSTD_compressBound(bytes.size());
  const auto blob = std::make_unique_for_overwrite<char[]>(room);
  return {blob.get(), CheckZstd(ZSTD_compress2(context.get(), blob.get(), room, bytes.data(), bytes.size()))};
}

}  // namespace tcid::store
