#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "results/hash_table.h"
#include "results/test.h"
#include "results/text_list.h"

namespace tcid::text {

// Every name and message of a store, each kept once and known by an id. Thread-safe.
//
// Texts are kept in pages, and an id is a page's number and a place in that page. Pages are loaded when they are
// needed, so any method may throw what the store throws.
class Texts {
 public:
  // The store keeps these numbers.
  enum class Kind : std::uint8_t {
    kName,     // Equal names always have the same id.
    kMessage,  // There is no end of these, so one that is not among the latest is kept once more.
  };

  struct Page {
    std::uint32_t number = 0;
    Kind kind = Kind::kName;
    TextList texts;
  };

  // The pages that are stored already.
  struct Stored {
    std::uint32_t last_page = 0;
    std::function<TextList(std::uint32_t number)> load = [](std::uint32_t) { return TextList(); };
    std::function<std::vector<std::uint32_t>(Kind)> newest_first = [](Kind) { return std::vector<std::uint32_t>(); };
  };

  Texts() : Texts(Stored()) {}
  explicit Texts(Stored stored) : stored_(std::move(stored)), last_page_(stored_.last_page) {}

  TextId Add(Kind kind, std::string_view text);
  // Quicker than one by one. The result is in step with `texts`.
  std::vector<TextId> Add(Kind kind, std::span<const std::string_view> texts);
  std::optional<TextId> FindName(std::string_view name);
  // Each way to split a test's id into a name and a suffix that are here.
  std::vector<ShownId> FindIds(std::string_view id);

  // Empty for a text that has been removed.
  std::string Get(TextId id);
  std::string Get(ShownId test) {
    return test.suffix == TextId::kEmpty ? Get(test.name) : Get(test.name) + Get(test.suffix);
  }

  // The rest is for the store.
  static TextId IdOf(std::uint32_t page, std::size_t index);
  // Visits each page that has texts which are not stored yet.
  void ForEachUnsaved(const std::function<void(const Page&)>& visit);
  void MarkSaved(std::uint32_t page, std::size_t size);
  // Lets go of the pages that can be loaded again.
  void FreeMemory();
  // The same for a large table of ids, if no text has been added or looked for lately. Returns whether it did.
  bool FreeIdleTables();
  // Call once texts have been removed from the stored pages. Every page must have been saved before.
  void Reload();

 private:
  struct LoadedPage : Page {
    std::size_t saved = 0;
  };

  struct OfKind {
    std::optional<HashTable<TextId>> ids;  // By the text's hash. Loaded when it is first needed.
    bool was_used = false;                 // Since the last look at whether it is idle.
    LoadedPage* open = nullptr;            // The page that new texts go to.
  };

  TextId AddLocked(Kind kind, std::string_view text);
  HashTable<TextId>& IdsOf(Kind kind);
  const TextList& PageNumbered(std::uint32_t number);
  void DropSavedPages();

  const Stored stored_;
  std::mutex mutex_;
  std::uint32_t last_page_ = 0;
  std::array<OfKind, 2> kinds_;
  std::map<std::uint32_t, LoadedPage> pages_;
  std::chrono::steady_clock::time_point next_look_;
  std::size_t loaded_bytes_ = 0;  // Since pages were last dropped.
};

// A text that is looked up only if someone asks for it.
struct TextRef {
  Texts* texts = nullptr;
  TextId id{};

  std::string Text() const { return texts->Get(id); }
};

}  // namespace tcid::text
