#pragma once

#include "cli/options.h"
#include "views/document/writers.h"

namespace tcid::cli {

// Whether standard output gets colours.
views::Palette PaletteFor(Colour colour);

}  // namespace tcid::cli
