#pragma once

#include <memory>

#include "config/config.h"
#include "sources/source.h"

// The one place that knows which kinds of source there are.
namespace tcid::sources {

// What the layers above need to know of a kind of source.
struct Traits {
  bool is_remote = false;      // Reads are costly, and the daemon is ready without it.
  Duration usual_interval{0};  // Between runs, if that is known before the first has come.
};

Traits TraitsOf(const config::Source& source);

// Does no I/O yet.
std::unique_ptr<Source> Open(const config::Source& source, const config::Scanning& scanning);

}  // namespace tcid::sources
