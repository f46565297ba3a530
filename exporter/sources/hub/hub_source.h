#pragma once

#include <memory>

#include "config/config.h"
#include "sources/source.h"

namespace tcid::sources {

// A dataset on the Hugging Face Hub, as `source.hub` describes it. Does no I/O until List is called.
//
// List costs one request while the dataset's commit stays the same, and otherwise lists only the days that changed.
// It gives all of the days or an error. Read fetches from the commit that was listed, into memory. Either gives up
// with Fault::kUnavailable rather than wait for more than two minutes.
std::unique_ptr<Source> OpenHub(const config::Source& source, const config::Limits& limits);

}  // namespace tcid::sources
