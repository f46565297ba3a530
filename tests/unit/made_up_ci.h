#pragma once

#include <fmt/format.h>

#include <map>
#include <memory>
#include <optional>
#include <string>

#include "history/timeline_builder.h"
#include "made_up_drops.h"
#include "store/file_facts.h"
#include "text/dates.h"
#include "text/strings.h"

namespace tcid {

inline Time DayOf(int day) { return text::ParseDate("2025-01-01").value_or(Time()) + day * kDay; }

// JUnit with a letter for each test of one class: "PF-S" is t0 passed, t1 failed, no t2, and t3 skipped.
inline std::string JunitOf(std::string_view outcomes, int day, std::string_view classname = "m.T") {
  return fmt::format("<testsuite name='pytest' timestamp='{}'>{}</testsuite>", text::FormatTime(DayOf(day)),
                     CasesXml(outcomes, classname));
}

// A store with one source, and a daemon's or a command's view of it. Files are put straight into the store.
class MadeUpCi {
 public:
  explicit MadeUpCi(history::Role role = history::Role::kDaemon) : role_(role) { Restart(); }

  // A file in a run folder takes the place of the one that was at its path. A loose file is written over.
  void Drop(const std::string& path, const std::string& bytes, Time written) {
    const store::FileFacts facts = store::FactsOf(ParseDrop(bytes, path).value(), store_->texts());
    const bool is_rewrite = versions_.contains(path);
    store_->Write("ci", [&](store::SourceWriter& writer) {
      if (is_rewrite && text::Contains(path, "/")) writer.RemoveVersion(versions_[path]);
      versions_[path] = writer.AddVersion({.path = path,
                                           .hash = text::Fingerprint(bytes),
                                           .modified = written,
                                           .arrived = written,
                                           .is_rewrite = is_rewrite,
                                           .header = facts.header,
                                           .tests = facts.tests},
                                          facts.packed_report);
    });
  }

  void Reject(const std::string& path) {
    store_->Write("ci", [&](store::SourceWriter& writer) {
      writer.SetState(path, {.stamp = "1", .problem = Error{Fault::kTruncated, "cut short"}});
    });
  }

  void Forget(const std::string& path) { store_->Forget({{versions_.at(path), "tests"}}); }

  void Restart() {
    timeline_.reset();
    builder_.emplace(*store_, role_);
  }

  template <typename Change>
  void Configure(const Change& change) {
    config::Config changed = *config_;
    change(changed);
    config_ = std::make_shared<const config::Config>(std::move(changed));
  }

  // Once there is nothing more to work out.
  const history::Timeline& Served() {
    do {
      if (builder_->Build(config_, {}, now_)) timeline_ = builder_->AssignPublishTimes(now_);
      builder_->Save();
    } while (builder_->is_rebuilding());
    return *timeline_;
  }

  const history::RunList& Runs() { return Served().streams.at(0).runs; }
  store::Store& store() { return *store_; }

 private:
  const history::Role role_;
  const Time now_ = DayOf(500);
  std::shared_ptr<const config::Config> config_ = std::make_shared<config::Config>(
      config::Config{.sources = {{.name = "ci", .hardware = "cpu", .wait = Duration(0)}}});
  const std::unique_ptr<store::Store> store_ = store::Store::InMemory();
  std::map<std::string, std::int64_t> versions_;
  std::optional<history::TimelineBuilder> builder_;
  std::shared_ptr<const history::Timeline> timeline_;
};

}  // namespace tcid
