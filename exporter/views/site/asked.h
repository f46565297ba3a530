#pragma once

#include <string>

#include "views/document/document.h"
#include "views/site/paging.h"
#include "views/site/request.h"
#include "views/site/selection.h"

namespace tcid::views {

// A request whose shared parameters have been checked and looked up. It is what a question is given.
struct Asked : Request {
  Selection selection;
  Paging paging;

  // Every address has the path prefix, is percent-encoded and leaves out empty parameters. It keeps the day, branch,
  // hardware and suite, unless `parameters` name them.
  std::string Url(std::string_view to, Parameters parameters = {}) const;
  // This very page with some parameters changed. It leads to the first page of its lists unless they name another.
  std::string UrlWith(Parameters changes) const;
  // The model's page, scrolled to the stream's card. `when` is from history::LastingWhenOf, or null for this page's.
  std::string ModelUrl(const StreamId& stream, std::string_view model,
                       const std::optional<std::string>& when = {}) const;
  std::string TestUrl(const std::string& test) const;
  std::string IncidentUrl(const std::string& id) const;
  // What changed in this run. Empty for a stream's first.
  std::string ChangesUrl(history::RunInStream run) const;

  // A form that leads back to this page, and keeps the parameters that it has no input for.
  Form FormWith(std::vector<Form::Input> inputs, std::string button, std::string_view anchor = "") const;
  // Links to this page for each value of one parameter. Each pair has a label and a value.
  Choices ChoicesOf(const std::string& parameter, const std::vector<std::pair<std::string, std::string>>& values) const;
  // Ends a list that `paging` has cut.
  More Pager(std::size_t total, std::string_view anchor = "") const;
};

// For a question about one stream. Without `suite` it takes the main suite. If that leaves several, the refusal offers
// a link for each.
OrRefusal<const history::Stream*> OneStream(const Asked& asked);

// Ends a list of which only the start is shown. `url` has all of it.
More RestOf(std::size_t shown, std::size_t total, const std::string& url);

// The id of a stream's card.
std::string AnchorOf(const Selection& selection, const StreamId& stream);

// A browser takes "." and ".." for steps along a path however they are encoded, so such a name goes in the parameter
// `name`. This gives the name from either place.
std::string NameInPath(const Request& request, std::string_view folder);

}  // namespace tcid::views
