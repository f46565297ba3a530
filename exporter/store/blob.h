#pragma once

#include <string>
#include <string_view>

// A blob is one zstd frame. The frame has a checksum, because SQLite checks its own structure but not what a blob
// holds.
namespace tcid::store {

inline constexpr const char* kDamagedBlob = "a record does not match its checksum";

std::string MakeBlob(std::string_view bytes);

// Throws StoreError if the blob is damaged.
std::string ReadBlob(std::string_view frame);

}  // namespace tcid::store
