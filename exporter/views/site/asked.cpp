#include "views/site/asked.h"

#include <fmt/format.h>

#include "metrics/gauges.h"
#include "results/suites.h"
#include "text/percent.h"

namespace tcid::views {
namespace {

// The slashes in a name are encoded too, so that a browser does not follow a name such as "../x".
std::string EncodedPath(std::string_view path) {
  for (const std::string_view folder : {"/models/", "/incidents/", "/known-issues/"}) {
    const std::size_t start = path.starts_with("/api/v1/") ? std::string_view("/api/v1").size() : 0;
    if (!path.substr(start).starts_with(folder)) continue;
    return fmt::format("{}{}", path.substr(0, start + folder.size()),
                       text::PercentEncoded(path.substr(start + folder.size())));
  }
  return std::string(path);
}

}  // namespace

std::string Asked::Url(std::string_view to, Parameters parameters) const {
  const StreamId& kept = selection.wanted;
  parameters.insert(
      {{"at", selection.when}, {"branch", kept.branch}, {"hardware", kept.hardware}, {"suite", kept.suite}});
  return text::WithQuery(prefix + EncodedPath(to), parameters);
}

std::string Asked::UrlWith(Parameters changes) const {
  changes.try_emplace("page");
  if (selection.past) changes.try_emplace("at", selection.when);
  changes.insert(query.begin(), query.end());
  return Url(path, std::move(changes));
}

std::string Asked::ModelUrl(const StreamId& stream, std::string_view model,
                            const std::optional<std::string>& when) const {
  const bool fits_in_path = model != "." && model != "..";
  Parameters parameters{{"at", when.value_or(selection.when)}, {"name", std::string(fits_in_path ? "" : model)}};
  if (!selection.Covers(stream)) parameters["hardware"] = stream.hardware;
  const std::string url = Url(fmt::format("/models/{}", fits_in_path ? model : ""), std::move(parameters));
  return stream.hardware.empty() ? url : url + "#" + text::PercentEncoded(AnchorOf(selection, stream));
}

// A long id would not fit in an address. It is shortened as it is in a series' label, which the page takes too.
std::string Asked::TestUrl(const std::string& test) const { return Url("/test", {{"id", metrics::TestLabel(test)}}); }

std::string Asked::IncidentUrl(const std::string& id) const { return Url("/incidents/" + id); }

std::string Asked::ChangesUrl(history::RunInStream run) const {
  if (run.position == 0) return "";
  const StreamId& stream = run.stream->id;
  const std::string when = history::LastingWhenOf(run);
  return Url(
      "/compare",
      {{"to", when}, {"at", selection.past ? when : ""}, {"hardware", stream.hardware}, {"suite", stream.suite}});
}

Form Asked::FormWith(std::vector<Form::Input> inputs, std::string button, std::string_view anchor) const {
  Form form{fmt::format("{}{}{}", prefix, EncodedPath(path), anchor), std::move(inputs), std::move(button), query};
  if (selection.past) form.hidden["at"] = selection.when;
  form.hidden.erase("page");
  for (const Form::Input& input : form.inputs) form.hidden.erase(input.name);
  return form;
}

Choices Asked::ChoicesOf(const std::string& parameter,
                         const std::vector<std::pair<std::string, std::string>>& values) const {
  Choices choices{parameter};
  for (const auto& [label, value] : values) {
    choices.choices.push_back({label, UrlWith({{parameter, value}}), Parameter(parameter) == value});
  }
  return choices;
}

More Asked::Pager(std::size_t total, std::string_view anchor) const {
  const std::size_t page = paging.page;
  const std::size_t last = std::max<std::size_t>(1, (total + paging.per_page - 1) / paging.per_page);
  const auto link = [&](std::string_view label, std::size_t to, bool exists) {
    return exists ? Link(label, UrlWith({{"page", to == 1 ? "" : std::to_string(to)}}).append(anchor)) : Text();
  };
  const std::string place = page > last ? fmt::format("This list ends on page {}", last)
                                        : fmt::format("{}–{} of {}", paging.Begin(total) + 1, paging.End(total), total);
  return {total - (paging.End(total) - paging.Begin(total)),
          Joined({link("« First", 1, page > 2), link("‹ Previous", std::min(page - 1, last), page > 1), Dim(place),
                  link("Next ›", page + 1, page < last), link("Last »", last, page + 1 < last)})};
}

OrRefusal<const history::Stream*> OneStream(const Asked& asked) {
  Selection left{.streams = asked.selection.streams};
  if (left.streams.empty()) return NotFound("no run has arrived yet");
  if (left.streams.front()->id.suite == kModelsSuite) {
    std::erase_if(left.streams, [](const history::Stream* it) { return it->id.suite != kModelsSuite; });
  }
  if (left.streams.size() == 1) return left.streams.front();
  const bool needs_hardware = left.Names(&StreamId::hardware).size() > 1;
  const std::vector<std::string> choices = left.Names(needs_hardware ? &StreamId::hardware : &StreamId::suite);
  const std::string parameter = needs_hardware ? "hardware" : "suite";
  Refusal refusal{.message = fmt::format("{} must be given; choose from {}", parameter, fmt::join(choices, ", "))};
  for (const std::string& it : choices) refusal.suggestions.push_back({it, asked.UrlWith({{parameter, it}})});
  return Refuse(std::move(refusal));
}

More RestOf(std::size_t shown, std::size_t total, const std::string& url) {
  const std::size_t left_out = total - std::min(shown, total);
  return {left_out, Text(fmt::format("and {} more", left_out)).To(url)};
}

std::string AnchorOf(const Selection& selection, const StreamId& stream) {
  const bool is_of_main_suite = selection.streams.empty() || selection.streams.front()->id.suite == stream.suite;
  return is_of_main_suite ? stream.hardware : stream.hardware + "/" + stream.suite;
}

std::string NameInPath(const Request& request, std::string_view folder) {
  const std::string name = request.path.substr(request.path.find(folder) + folder.size());
  return name.empty() ? request.Parameter("name") : name;
}

}  // namespace tcid::views
