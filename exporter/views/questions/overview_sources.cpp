#include <fmt/core.h>

#include "text/pattern.h"
#include "text/percent.h"
#include "views/questions/overview.h"
#include "views/wording.h"

namespace tcid::views {
namespace {

std::string ShellWord(std::string word) {
  static const text::Pattern kPlain(R"([\w./:=@+-]+)");
  static const text::Pattern kQuote("'");
  if (kPlain.MatchesWhole(word)) return word;
  kQuote.ReplaceAll(word, R"('\\'')");
  return "'" + word + "'";
}

Item HowToFill(const config::Source& source, const config::Config& config) {
  const Text name = Strong(source.name);
  if (source.upload) {
    const bool is_one_of_several =
        std::ranges::count_if(config.sources, [](const auto& it) { return it.upload.has_value(); }) > 1;
    const std::string hardware = source.hardware.empty() ? "linux" : source.hardware;
    const std::vector<std::pair<std::string, std::string>> query{
        {"source", is_one_of_several ? source.name : ""}, {"hardware", hardware}, {"run", "1"}, {"file", "junit.xml"}};
    const std::string url = config.external_url + "/api/v1/upload";
    return {
        name + " takes uploads. Set TCID_TOKEN to its token, and send a report:",
        {},
        fmt::format("curl --fail-with-body -H \"Authorization: Bearer $TCID_TOKEN\" --data-binary @junit.xml \\\n  {}",
                    ShellWord(text::WithQuery(url, query)))};
  }
  if (source.hub || source.github) {
    return {name + " is fetched by the exporter itself. With the same configuration, this says what it finds:",
            {},
            "tcid_exporter check"};
  }
  if (source.pattern) {
    return {name + " is a folder. Put a report in " + Code(source.path.string()) + ", at a path that matches " +
            Code(source.pattern->expression())};
  }
  if (source.path.has_extension()) {
    return {name + " is one file. Write a report there:", {}, "cp junit.xml " + ShellWord(source.path.string())};
  }
  const std::string folder = ShellWord((source.path / "build-1").string());
  return {name + " is a folder. Give each run a folder in it:",
          {},
          fmt::format("mkdir -p {0} && cp junit.xml {0}", folder)};
}

}  // namespace

Section HowToSendFirstRun(const Asked& asked) {
  Section card{.id = "first-run", .layout = Section::Layout::kCard};
  for (const config::Source& source : asked.timeline.config->sources)
    card.Add(HowToFill(source, *asked.timeline.config));
  return card;
}

void ShowSources(const Asked& asked, Document& document) {
  using Width = Column::Width;
  Table sources{
      {{"Source"}, {"Place", Width::kLong}, {"State"}, {"Accepted", Width::kShort}, {"Last scan", Width::kShort}}};
  std::vector<const ingest::RejectedFile*> rejected;
  for (const ingest::SourceStatus& source : asked.status.sources) {
    Text state = "first scan under way";
    if (source.up) state = *source.up ? Text("up").In(Tone::kGood) : Text("down: " + source.problem).In(Tone::kBad);
    if (source.pending > 0) state += fmt::format(", {} to read", Count(source.pending, "file"));
    sources.rows.push_back({source.name, Code(source.location), state, Count(source.files, "file"),
                            Dim(source.last_success ? DescribeTime(*source.last_success) : "never")});
    for (const ingest::RejectedFile& file : source.rejected) rejected.push_back(&file);
  }
  document.Add(Section{.title = "Sources", .id = "sources"}).Add(std::move(sources));

  const auto listed = Paging(asked.paging).Cut(std::move(rejected));
  Section& section =
      document.Add(Section{Count(listed.total, "rejected file"), "each is read again when it changes", "rejected"});
  Table& files = section.Add(Table{{{"File", Width::kLong}, {"Reason", Width::kShort}, {"Cause", Width::kLong}}});
  for (const ingest::RejectedFile* file : listed.items) {
    files.rows.push_back({Code(file->location), Text(Name(file->error.fault)).In(Tone::kBad), file->error.message});
  }
  section.Add(asked.Pager(listed.total, "#rejected"));
}

}  // namespace tcid::views
