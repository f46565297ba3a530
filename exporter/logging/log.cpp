#include "logging/log.h"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <mutex>
#include <string>

#include "text/encoding.h"

namespace tcid::logging {
namespace {

constexpr std::array kLevelNames{"debug", "info", "warn", "error"};
constexpr std::array kLevels{spdlog::level::debug, spdlog::level::info, spdlog::level::warn, spdlog::level::err};
constexpr const char* kEraseLine = "\r\x1b[K";

struct Log {
  Log() { Use(Format::kLogfmt); }

  void Use(Format chosen) {
    format = chosen;
    logger.set_pattern(format == Format::kJson ? R"({"time":"%Y-%m-%dT%T.%eZ",%v})" : "time=%Y-%m-%dT%T.%eZ %v",
                       spdlog::pattern_time_type::utc);
  }

  std::mutex mutex;
  spdlog::logger logger{"", std::make_shared<spdlog::sinks::stderr_sink_st>()};
  Format format = Format::kLogfmt;
  std::string status_line;
};

// Never destroyed: the thread of a source that hangs may outlive main().
Log& TheLog() {
  static Log& log = *new Log;
  return log;
}

// A quoted string that is valid in both logfmt and JSON.
std::string Quoted(std::string_view message) {
  std::string quoted = "\"";
  for (const char c : text::Printable(message)) {
    if (c == '"' || c == '\\') quoted += '\\';
    quoted += c;
  }
  return quoted + '"';
}

}  // namespace

void Configure(Level level, Format format) {
  TheLog().logger.set_level(kLevels.at(static_cast<std::size_t>(level)));
  TheLog().Use(format);
}

void Write(Level level, std::string_view message) {
  Log& log = TheLog();
  const auto index = static_cast<std::size_t>(level);
  if (!log.logger.should_log(kLevels.at(index))) return;
  const std::scoped_lock lock(log.mutex);
  const std::string line = log.format == Format::kJson
                               ? fmt::format(R"("level":"{}","msg":{})", kLevelNames.at(index), Quoted(message))
                               : fmt::format("level={} msg={}", kLevelNames.at(index), Quoted(message));
  if (!log.status_line.empty()) std::fputs(kEraseLine, stderr);
  log.logger.log(kLevels.at(index), spdlog::string_view_t(line));
  std::fputs(log.status_line.c_str(), stderr);
}

bool ShowStatusLine(std::string_view line) {
  Log& log = TheLog();
  const std::scoped_lock lock(log.mutex);
  if (log.format != Format::kLogfmt || isatty(STDERR_FILENO) == 0) return false;
  if (line.empty() && log.status_line.empty()) return true;
  log.status_line = text::Printable(line);
  std::fputs((kEraseLine + log.status_line).c_str(), stderr);
  return true;
}

}  // namespace tcid::logging
