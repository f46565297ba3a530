#include "views/json.h"

#include "history/when.h"
#include "text/dates.h"

namespace tcid::views {

Json TextOrNull(std::string_view text) { return text.empty() ? Json() : Json(text); }

Json CountsJson(const Counts& counts) {
  Json object;
  for (const Status status : kStatuses) object[std::string(Name(status))] = OrNull(counts[status]);
  return object;
}

Json MarkJson(const RunMark& mark) {
  return {{"time", text::FormatTime(mark.time)}, {"commit", TextOrNull(mark.commit)}, {"run", mark.id}};
}

std::string JsonText(const Json& json) { return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n"; }

Json StreamJson(const StreamId& stream, const Json& more) {
  Json object{{"hardware", stream.hardware}, {"suite", stream.suite}, {"branch", TextOrNull(stream.branch)}};
  object.update(more);
  return object;
}

Json RunAtJson(const history::Stream& stream, std::optional<std::size_t> position) {
  if (!position) return {};
  Json run = MarkJson(stream.runs[*position].summary->Mark());
  run["at"] = history::WhenOf(stream, *position);
  return run;
}

}  // namespace tcid::views
