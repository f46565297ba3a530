#pragma once

#include <cereal/types/array.hpp>
#include <cereal/types/chrono.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/utility.hpp>
#include <cereal/types/vector.hpp>
#include <string>
#include <string_view>

#include "results/counts.h"
#include "results/run.h"
#include "results/run_results.h"
#include "results/verdict.h"
#include "store/blob.h"
#include "store/packer.h"

// Lists the fields of a type in the order in which they are stored. Use it in the type's own namespace.
#define TCID_STORED_FIELDS(Type, ...)          \
  template <typename Archive>                  \
  void serialize(Archive& archive, Type& it) { \
    archive(__VA_ARGS__);                      \
  }

// The same for a type that is only stored in lists, with pointers to its members. See Columns.
#define TCID_STORED_COLUMNS(Type, ...)                                              \
  inline void save(::tcid::store::Packer& packer, const std::vector<Type>& items) { \
    ::tcid::store::Columns<__VA_ARGS__>::Save(packer, items);                       \
  }                                                                                 \
  inline void load(::tcid::store::Unpacker& unpacker, std::vector<Type>& items) {   \
    ::tcid::store::Columns<__VA_ARGS__>::Load(unpacker, items);                     \
  }

namespace tcid {

template <typename Archive, typename T>
void serialize(Archive& archive, PerMode<T>& it) {
  archive(it.single, it.multi);
}

TCID_STORED_FIELDS(TestKey, it.name, it.cell, it.mode)
TCID_STORED_FIELDS(Rename, it.now, it.before)
TCID_STORED_FIELDS(Verdict, it.kind, it.commit, it.pull_request)
TCID_STORED_FIELDS(Gap, it.kind, it.words)
TCID_STORED_FIELDS(Ambiguity, it.first_path, it.second_path, it.words)

}  // namespace tcid

namespace tcid::store {

// Stores a list by column, so that like values stand together. A column that has only defaults is left out.
template <auto... Members>
struct Columns {
  template <typename Item>
  static void Save(Packer& packer, const std::vector<Item>& items) {
    packer(static_cast<std::uint64_t>(items.size()));
    (SaveOne<Members>(packer, items), ...);
  }

  template <typename Item>
  static void Load(Unpacker& unpacker, std::vector<Item>& items) {
    std::uint64_t size = 0;
    unpacker(size);
    items.resize(size);
    (LoadOne<Members>(unpacker, items), ...);
  }

 private:
  template <auto Member, typename Item>
  static void SaveOne(Packer& packer, const std::vector<Item>& items) {
    const Item usual{};
    const bool is_used = std::ranges::any_of(items, [&usual](const Item& it) { return it.*Member != usual.*Member; });
    packer(is_used);
    if (!is_used) return;
    for (const Item& item : items) packer(item.*Member);
  }

  template <auto Member, typename Item>
  static void LoadOne(Unpacker& unpacker, std::vector<Item>& items) {
    bool is_used = false;
    unpacker(is_used);
    if (!is_used) return;
    for (Item& item : items) unpacker(item.*Member);
  }
};

// A value as a blob that reads the same on any machine.
template <typename T>
std::string Pack(const T& value) {
  Packer packer;
  packer(value);
  return MakeBlob(packer.bytes());
}

// Throws StoreError if the blob is damaged.
template <typename T>
T Unpack(std::string_view blob) {
  const std::string bytes = ReadBlob(blob);
  Unpacker unpacker(bytes);
  T value;
  unpacker(value);
  return value;
}

}  // namespace tcid::store
