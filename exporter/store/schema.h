#pragma once

#include "store/sqlite.h"

namespace tcid::store {

inline constexpr int kSchemaVersion = 6;
inline constexpr int kApplicationId = 0x54434944;  // "TCID"

enum class Verification {
  kQuick,  // Takes the same time however large the store is. Each record is still checked when it is read.
  kEveryRecord,
};

// The schema's version, or 0 for an empty database. Writes nothing.
// Throws StoreError for a database that is someone else's, of a newer version or damaged.
int VerifiedVersion(Database& database, Verification check);

// Within the caller's transaction.
void CreateTables(Database& database);
// Those of them that schema 4, or schema 5, lacked.
void CreateTablesSince(int version, Database& database);

}  // namespace tcid::store
