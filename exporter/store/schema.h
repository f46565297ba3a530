#pragma once

#include "store/sqlite.h"

namespace tcid::store {

// The schema's version, or 0 for an empty database. Writes nothing.
// Throws StoreError for a database that is someone else's, of a newer version or damaged.
int VerifiedVersion(Database& database);

// Brings a verified database to the present version.
void Migrate(Database& database, int from_version);

}  // namespace tcid::store
