#pragma once

#include <vector>

#include "history/incidents.h"
#include "views/pages/pages.h"

namespace tcid::views {

// The first `most` incidents, each with its start, its message and links to its first `most` models.
// `show_all` leads to the page that has the rest. Empty if there is no incident.
Html IncidentSection(const PageRequest& request, const std::vector<history::Incident>& incidents, std::size_t most,
                     const std::string& show_all);

}  // namespace tcid::views
