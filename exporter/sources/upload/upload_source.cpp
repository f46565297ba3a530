#include "sources/upload/upload_source.h"

#include <fmt/core.h>

#include <algorithm>

#include "sources/folder/files.h"
#include "text/encoding.h"
#include "text/strings.h"

namespace tcid::sources {
namespace {

class UploadSource : public Source {
 public:
  explicit UploadSource(config::Upload upload) : upload_(std::move(upload)) {}

  // The listing covers no paths, so the scanner marks no stored file as gone.
  Result<Listing> List(const std::stop_token& /*stop*/) override {
    if (const auto tokens = ReadTokens(upload_.token_file); !tokens) return Fail(tokens.error());
    return Listing{.parts = std::vector<std::string>()};
  }

  Result<Drop> Read(const Entry& /*entry*/, const std::stop_token& /*stop*/) override {
    return Fail(Fault::kUnreadable, "an upload cannot be read again");
  }

  std::string Locate(const std::string& path) const override { return path.empty() ? "uploads" : path; }

 private:
  const config::Upload upload_;
};

}  // namespace

std::unique_ptr<Source> OpenUpload(const config::Upload& upload) { return std::make_unique<UploadSource>(upload); }

Result<std::vector<std::string>> ReadTokens(const std::filesystem::path& file) {
  const auto unusable = [&file](std::string_view why) {
    return Fail(Fault::kUnavailable, fmt::format("the token file {}: {}", file.string(), why));
  };
  Result<std::string> bytes = ReadFile(file, {.file_size = 64 << 10});
  if (!bytes) return unusable(bytes.error().fault == Fault::kOverLimit ? "too large" : bytes.error().message);

  const std::string lines = text::Decode(std::move(*bytes));
  std::vector<std::string> tokens;
  for (const std::string_view line : text::Split(lines, '\n')) {
    const std::string_view token = text::Trim(line);
    // Otherwise each line of a comment would be accepted as a token.
    if (!std::ranges::all_of(token, [](char c) { return c > ' ' && c <= '~'; })) {
      return unusable("each line must be one token, of ASCII characters and without spaces");
    }
    if (!token.empty()) tokens.emplace_back(token);
  }
  if (tokens.empty()) return unusable("it holds no token");
  return tokens;
}

}  // namespace tcid::sources
