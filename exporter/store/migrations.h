#pragma once

#include "store/sqlite.h"

namespace tcid::store {

// Takes a database from `version` to the next, within the caller's transaction. Version 0 is an empty database.
void MigrateFrom(int version, Database& database);

}  // namespace tcid::store
