#pragma once

#include "config/config.h"
#include "results/result.h"
#include "results/stated_place.h"
#include "store/store.h"

// A refused upload counts as a rejected file of its source, until the same job's file is accepted in any run. Both
// functions may throw StoreError.
namespace tcid::ingest {

// Any field of `upload` may be empty. The refusals of branches that are not tracked are left to their own jobs.
void NoteRefusal(const Error& problem, const StatedPlace& upload, const config::Source& source, store::Store& store);
void EndRefusals(const StatedPlace& accepted, const config::Source& source, store::SourceWriter& writer);

}  // namespace tcid::ingest
