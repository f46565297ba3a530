#include "views/pages/incident_list.h"

#include "text/strings.h"
#include "views/pages/parts.h"

namespace tcid::views {
namespace {

Html LinksToModels(const PageRequest& request, const history::Incident& incident, std::size_t most,
                   const std::string& show_all) {
  Html links;
  std::size_t listed = 0;
  for (const auto& [model, streams] : incident.models) {
    if (listed++ == most)
      return Markup(R"({} and <a href="{}">{} more</a>)", links, show_all, incident.models.size() - most);
    links += Markup("{}{}", links.empty() ? "" : ", ",
                    ModelLink(request, streams.front().suite, model, streams.front().hardware));
  }
  return links;
}

}  // namespace

Html IncidentSection(const PageRequest& request, const std::vector<history::Incident>& incidents, std::size_t most,
                     const std::string& show_all) {
  if (incidents.empty()) return {};
  Html articles;
  for (std::size_t index = 0; index < std::min(most, incidents.size()); ++index) {
    const history::Incident& incident = incidents[index];
    articles += Markup(R"(<article class="incident" id="{0}"><h3 class="bad">{1}</h3>)"
                       R"(<p class="dim">{2} · <code>{0}</code></p><p>{3}</p></article>)",
                       incident.id, text::Abridge(incident.message, 200), DescribeExtent(incident),
                       LinksToModels(request, incident, most, show_all));
  }
  if (incidents.size() > most) articles += Markup(R"(<p><a href="{}">show all {}</a></p>)", show_all, incidents.size());
  return Markup(
      R"(<section id="incidents"><h1>{}<small>each has one cause</small></h1><div class="card">{}</div></section>)",
      text::Plural(std::ssize(incidents), "incident"), articles);
}

}  // namespace tcid::views
