#include "text/texts.h"

#include <algorithm>
#include <utility>

#include "text/strings.h"

namespace tcid::text {
namespace {

// The page that is open is written again whenever it grows, so pages are small.
constexpr std::uint32_t kTextsInPage = 1024;
constexpr std::size_t kBytesThatFillAPage = 64 << 10;
constexpr std::size_t kMostLoadedBytes = 32 << 20;

// How far back a message is looked for: after a start, and while the exporter runs.
constexpr std::size_t kMessagePagesLookedAt = 128;
constexpr std::size_t kMostMessagesLookedAt = 200'000;

}  // namespace

TextId Texts::IdOf(std::uint32_t page, std::size_t index) {
  return TextId{page * kTextsInPage + static_cast<std::uint32_t>(index)};
}

TextId Texts::Add(Kind kind, std::string_view text) {
  const std::scoped_lock lock(mutex_);
  return AddLocked(kind, text);
}

std::vector<TextId> Texts::Add(Kind kind, std::span<const std::string_view> texts) {
  std::vector<TextId> ids;
  ids.reserve(texts.size());
  const std::scoped_lock lock(mutex_);
  for (const std::string_view text : texts) ids.push_back(AddLocked(kind, text));
  return ids;
}

TextId Texts::AddLocked(Kind kind, std::string_view text) {
  if (text.empty()) return TextId::kEmpty;
  HashTable<TextId>& ids = IdsOf(kind);
  const std::uint64_t hash = Fingerprint(text);
  if (const TextId* known = ids.Find(hash)) return *known;

  LoadedPage*& open = kinds_.at(static_cast<std::size_t>(kind)).open;
  if (open == nullptr || open->texts.size() == kTextsInPage || open->texts.bytes() >= kBytesThatFillAPage) {
    if (last_page_ == UINT32_MAX / kTextsInPage) throw std::bad_alloc();
    open = &pages_[++last_page_];
    open->number = last_page_;
    open->kind = kind;
  }
  if (kind == Kind::kMessage && ids.size() >= kMostMessagesLookedAt) ids = {};
  loaded_bytes_ += text.size();
  return ids.Add(hash, IdOf(open->number, open->texts.Add(text)));
}

std::optional<TextId> Texts::FindName(std::string_view name) {
  if (name.empty()) return TextId::kEmpty;
  const std::scoped_lock lock(mutex_);
  const TextId* known = IdsOf(Kind::kName).Find(Fingerprint(name));
  return known == nullptr ? std::nullopt : std::optional(*known);
}

HashTable<TextId>& Texts::IdsOf(Kind kind) {
  std::optional<HashTable<TextId>>& ids = kinds_.at(static_cast<std::size_t>(kind)).ids;
  kinds_.at(static_cast<std::size_t>(kind)).was_used = true;
  if (ids) return *ids;
  std::vector<std::uint32_t> numbers = stored_.newest_first(kind);
  if (kind == Kind::kMessage) numbers.resize(std::min(numbers.size(), kMessagePagesLookedAt));
  HashTable<TextId> loaded;
  std::ranges::reverse(numbers);
  for (const std::uint32_t number : numbers) {
    const TextList texts = stored_.load(number);
    for (std::size_t index = 0; index < texts.size(); ++index) {
      if (!texts[index].empty()) loaded.Add(Fingerprint(texts[index]), IdOf(number, index));
    }
  }
  return ids.emplace(std::move(loaded));
}

std::vector<ShownId> Texts::FindIds(std::string_view id) {
  std::vector<ShownId> known;
  if (const auto name = FindName(id)) known.push_back({*name});
  for (std::size_t at = id.find(' '); at != std::string_view::npos; at = id.find(' ', at + 1)) {
    if (!id.substr(at).starts_with(" [") && !id.substr(at).starts_with(" #")) continue;
    const auto suffix = FindName(id.substr(at));
    if (const auto name = suffix ? FindName(id.substr(0, at)) : std::nullopt) known.push_back({*name, *suffix});
  }
  return known;
}

std::string Texts::Get(TextId id) {
  if (id == TextId::kEmpty) return "";
  const std::scoped_lock lock(mutex_);
  const TextList& texts = PageNumbered(NumberOf(id) / kTextsInPage);
  const std::size_t index = NumberOf(id) % kTextsInPage;
  return std::string(index < texts.size() ? texts[index] : "");
}

const TextList& Texts::PageNumbered(std::uint32_t number) {
  if (const auto loaded = pages_.find(number); loaded != pages_.end()) return loaded->second.texts;
  if (loaded_bytes_ > kMostLoadedBytes) DropSavedPages();
  TextList texts = stored_.load(number);
  loaded_bytes_ += texts.bytes();
  const std::size_t size = texts.size();
  return pages_.emplace(number, LoadedPage{{.number = number, .texts = std::move(texts)}, size}).first->second.texts;
}

void Texts::ForEachUnsaved(const std::function<void(const Page&)>& visit) {
  const std::scoped_lock lock(mutex_);
  for (const auto& [number, page] : pages_) {
    if (page.saved < page.texts.size()) visit(page);
  }
}

void Texts::MarkSaved(std::uint32_t page, std::size_t size) {
  const std::scoped_lock lock(mutex_);
  if (const auto loaded = pages_.find(page); loaded != pages_.end()) {
    loaded->second.saved = std::max(loaded->second.saved, size);
  }
  if (loaded_bytes_ > kMostLoadedBytes) DropSavedPages();
}

bool Texts::FreeIdleTables() {
  constexpr std::size_t kLargeTable = 100'000;
  constexpr std::chrono::seconds kBetweenLooks{10};
  const std::scoped_lock lock(mutex_);
  if (std::chrono::steady_clock::now() < next_look_) return false;
  next_look_ = std::chrono::steady_clock::now() + kBetweenLooks;
  const bool is_all_saved =
      std::ranges::all_of(pages_, [](const auto& it) { return it.second.saved == it.second.texts.size(); });
  bool has_freed = false;
  for (OfKind& kind : kinds_) {
    if (std::exchange(kind.was_used, false) || !is_all_saved || !kind.ids || kind.ids->size() < kLargeTable) continue;
    kind.ids.reset();
    has_freed = true;
  }
  return has_freed;
}

void Texts::FreeMemory() {
  const std::scoped_lock lock(mutex_);
  DropSavedPages();
}

void Texts::Reload() {
  const std::scoped_lock lock(mutex_);
  kinds_ = {};
  DropSavedPages();
}

void Texts::DropSavedPages() {
  std::erase_if(pages_, [this](const auto& numbered) {
    const LoadedPage& page = numbered.second;
    return page.saved == page.texts.size() && &page != kinds_.at(static_cast<std::size_t>(page.kind)).open;
  });
  loaded_bytes_ = 0;
}

}  // namespace tcid::text
