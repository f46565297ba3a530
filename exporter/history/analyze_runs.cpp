#include "history/analyze_runs.h"

#include <fmt/format.h>

#include <algorithm>
#include <future>

#include "findings_version.h"
#include "runs/merge.h"
#include "text/strings.h"

namespace tcid::history {
namespace {

// Collects values so that no two lists of them give the same bytes.
class KeyMaker {
 public:
  template <typename... Values>
  void Add(const Values&... values) {
    (AddOne(values), ...);
  }

  RunKey key() const { return text::Fingerprint(bytes_); }

 private:
  template <typename Number>
  requires std::is_arithmetic_v<Number> || std::is_enum_v<Number>
  void AddOne(Number number) { bytes_.append(reinterpret_cast<const char*>(&number), sizeof number); }
  void AddOne(std::string_view text) {
    AddOne(text.size());
    bytes_ += text;
  }
  void AddOne(Duration duration) { AddOne(duration.count()); }
  void AddOne(Time time) { AddOne(time.time_since_epoch()); }
  void AddOne(const text::Pattern& pattern) { AddOne(pattern.expression()); }
  void AddOne(const config::KnownIssue& issue) {
    Add(issue.model, issue.test, issue.hardware, issue.link, issue.expires);
  }
  template <typename Class>
  void AddOne(const config::Rule<Class>& rule) {
    Add(rule.pattern, rule.result);
  }
  template <typename Value>
  void AddOne(const std::optional<Value>& value) {
    AddOne(value.has_value());
    if (value) AddOne(*value);
  }
  template <typename Value>
  void AddOne(const std::vector<Value>& values) {
    AddOne(values.size());
    for (const Value& value : values) AddOne(value);
  }

  std::string bytes_;
};

// The bindings stop compiling when a setting is added, which must then be part of the key.
RunKey KeyOfSettings(const runs::StreamId& stream, const config::Analysis& settings) {
  const auto& [important, properties, thresholds, causes, skip_reasons, known_issues] = settings;
  const auto& [a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p] = thresholds;
  KeyMaker maker;
  maker.Add(kFindingsVersion, stream.hardware, stream.suite, important, properties, causes, skip_reasons, known_issues);
  maker.Add(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p);
  return maker.key();
}

Run LoadRun(const runs::StreamId& stream, const runs::PlannedRun& planned, const config::Analysis& settings,
            store::Store& store) {
  std::vector<runs::RunPart> parts;
  parts.reserve(planned.files.size());
  for (const runs::RunFile& file : planned.files) {
    parts.push_back({store.LoadReport(file.version->id), file.version->path, file.part.suite, file.place.model,
                     file.place.mode, file.source->model_pattern, file.source->duplicates});
  }
  Run run = runs::Merge(std::move(parts), settings.junit_properties);
  run.hardware = stream.hardware;
  run.id = planned.id;
  run.time = planned.time;
  return run;
}

}  // namespace

std::vector<RunKey> KeysOf(const runs::StreamId& stream, std::span<const runs::PlannedRun> runs,
                           const config::Analysis& settings) {
  std::vector<RunKey> keys;
  RunKey previous = KeyOfSettings(stream, settings);
  for (const runs::PlannedRun& run : runs) {
    KeyMaker maker;
    maker.Add(previous, run.id, run.time);
    for (const runs::RunFile& file : run.files) {
      maker.Add(file.version->hash, file.version->path, file.part.suite, file.place.model, file.place.mode,
                file.source->model_pattern, file.source->duplicates);
    }
    previous = keys.emplace_back(maker.key());
  }
  return keys;
}

bool IsCheckpoint(std::size_t index, std::size_t runs) {
  constexpr std::size_t kEvery = 32;
  constexpr std::size_t kAtTheEnd = 2;  // The newest run is assessed again as each of its files arrives.
  return (index + 1) % kEvery == 0 || index + kAtTheEnd >= runs;
}

void AnalyzeRuns(const runs::StreamId& stream, std::span<const runs::PlannedRun> runs, std::span<const RunKey> keys,
                 const config::Analysis& settings, store::Store& store, FindingsCache& cache,
                 const std::stop_token& stop) {
  std::size_t next = std::ranges::find_if_not(keys, [&](RunKey key) { return cache.Has(key); }) - keys.begin();
  if (next == keys.size()) return;
  analysis::AnalysisState state;
  for (; next > 0; --next) {
    if (auto checkpoint = cache.CheckpointOf(keys[next - 1])) {
      state = std::move(*checkpoint);
      break;
    }
  }
  // Runs are assessed in order, but meanwhile the next one is loaded and the findings of the last one are packed.
  const auto load = [&](std::size_t index) { return LoadRun(stream, runs[index], settings, store); };
  std::future<Run> loading = std::async(std::launch::deferred, load, next);
  std::future<void> packing = std::async(std::launch::deferred, [] {});
  for (; next < runs.size() && !stop.stop_requested(); ++next) {
    const Run run = loading.get();
    if (next + 1 < runs.size()) loading = std::async(std::launch::async, load, next + 1);
    analysis::Findings findings = analysis::Assess(run, settings, state);
    packing.get();
    packing = std::async(std::launch::async, &FindingsCache::Add, &cache, keys[next], std::move(findings));
    if (IsCheckpoint(next, runs.size())) cache.AddCheckpoint(keys[next], state);
  }
  packing.get();
}

}  // namespace tcid::history
