#pragma once

#include <string>
#include <string_view>

// Every blob in the store is sealed: 16 hex digits of checksum, a letter for the compression, and the payload.
// SQLite checks its own structure but not what a blob holds.
namespace tcid::store {

std::string Seal(std::string_view bytes);
bool IsIntact(std::string_view sealed);

// Throws StoreError unless the blob is intact.
std::string Unseal(std::string_view sealed);

}  // namespace tcid::store
