#pragma once

#include <algorithm>
#include <bit>
#include <cereal/cereal.hpp>
#include <cstddef>
#include <cstdlib>
#include <cstring>
#include <new>
#include <protozero/varint.hpp>
#include <span>
#include <string_view>
#include <type_traits>

#include "store/sqlite.h"

// Archives for cereal that work on memory. Its own pass each field through a stream, which takes several times as long.
namespace tcid::store {

// The first byte says how whole numbers are written.
enum class Integers : char {
  kFixed = 1,    // As cereal's PortableBinary archives do, in little-endian order. Schemas 1 to 3 have these.
  kVarints = 2,  // As Protocol Buffers does: seven bits a byte, and signed ones in zigzag order.
};

template <typename Number>
inline constexpr bool kIsWideInteger = std::is_integral_v<Number> && sizeof(Number) > 1;

template <typename Number>
void SwapBytesIfBigEndian([[maybe_unused]] char* bytes, [[maybe_unused]] std::size_t size) {
  if constexpr (std::endian::native == std::endian::big) {
    for (std::size_t at = 0; at < size; at += sizeof(Number)) std::reverse(bytes + at, bytes + at + sizeof(Number));
  }
}

class Packer : public cereal::OutputArchive<Packer, cereal::AllowEmptyClassElision> {
 public:
  Packer() : OutputArchive(this) {
    constexpr auto kFirstByte = static_cast<char>(Integers::kVarints);
    Write(&kFirstByte, 1);
  }
  ~Packer() override { std::free(begin_); }

  template <typename Number>
  [[gnu::always_inline]] void Write(const Number* numbers, std::size_t bytes) {
    if constexpr (kIsWideInteger<Number>) {
      for (std::size_t index = 0; index < bytes / sizeof(Number); ++index) WriteVarint(numbers[index]);
    } else if (bytes > 0) {
      if (bytes > room_ - size_) Grow(bytes);
      char* const place = begin_ + size_;
      size_ += bytes;
      std::memcpy(place, numbers, bytes);
      SwapBytesIfBigEndian<Number>(place, bytes);
    }
  }

  std::string_view bytes() const { return {begin_, size_}; }

 private:
  template <typename Number>
  [[gnu::always_inline]] void WriteVarint(Number number) {
    if (room_ - size_ < protozero::max_varint_length) Grow(protozero::max_varint_length);
    const std::uint64_t bits = std::is_signed_v<Number> ? protozero::encode_zigzag64(number) : number;
    size_ += protozero::add_varint_to_buffer(begin_ + size_, bits);
  }

  // Unlike a string, realloc lets a large buffer grow without holding it twice.
  [[gnu::noinline]] void Grow(std::size_t bytes) {
    constexpr std::size_t kLeastRoom = 64 << 10;
    const std::size_t room = std::max(2 * (size_ + bytes), kLeastRoom);
    void* const grown = std::realloc(begin_, room);
    if (grown == nullptr) throw std::bad_alloc();
    begin_ = static_cast<char*>(grown);
    room_ = room;
  }

  char* begin_ = nullptr;
  std::size_t size_ = 0;
  std::size_t room_ = 0;
};

class Unpacker : public cereal::InputArchive<Unpacker, cereal::AllowEmptyClassElision> {
 public:
  // The bytes must outlive it.
  explicit Unpacker(std::string_view bytes) : InputArchive(this), rest_(bytes) {
    char first_byte = 0;
    Read(&first_byte, 1);
    integers_ = static_cast<Integers>(first_byte);
  }

  template <typename Number>
  void Read(Number* numbers, std::size_t bytes) {
    if constexpr (kIsWideInteger<Number>) {
      if (integers_ == Integers::kVarints) return ReadVarints(std::span(numbers, bytes / sizeof(Number)));
    }
    if (bytes > rest_.size()) throw StoreError("a record ends too early");
    if (bytes > 0) std::memcpy(numbers, rest_.data(), bytes);
    SwapBytesIfBigEndian<Number>(reinterpret_cast<char*>(numbers), bytes);
    rest_.remove_prefix(bytes);
  }

 private:
  template <typename Number>
  void ReadVarints(std::span<Number> numbers) {
    const char* next = rest_.data();
    const char* const end = next + rest_.size();
    try {
      for (Number& number : numbers) {
        const bool is_one_byte = next != end && static_cast<signed char>(*next) >= 0;
        const std::uint64_t bits = is_one_byte ? *next++ : DecodeLongVarint(next, end);
        number = static_cast<Number>(std::is_signed_v<Number> ? protozero::decode_zigzag64(bits) : bits);
      }
    } catch (const protozero::exception&) {
      throw StoreError("a record ends too early");
    }
    rest_ = {next, end};
  }

  // It works on a copy, so that the caller's pointer can stay in a register.
  static std::uint64_t DecodeLongVarint(const char*& next, const char* end) {
    const char* copy = next;
    const std::uint64_t bits = protozero::decode_varint(&copy, end);
    next = copy;
    return bits;
  }

  std::string_view rest_;
  Integers integers_ = Integers::kFixed;
};

// cereal builds every other type from these four: a number, an array of numbers, a size, and a value with a name.
template <typename Number, std::enable_if_t<std::is_arithmetic_v<Number>, int> = 0>
void save(Packer& packer, const Number& number) {
  packer.Write(&number, sizeof number);
}
template <typename Number, std::enable_if_t<std::is_arithmetic_v<Number>, int> = 0>
void load(Unpacker& unpacker, Number& number) {
  unpacker.Read(&number, sizeof number);
}

template <typename T>
using NumberIn = std::remove_cv_t<std::remove_pointer_t<std::decay_t<T>>>;

template <typename T>
void save(Packer& packer, const cereal::BinaryData<T>& array) {
  packer.Write(static_cast<const NumberIn<T>*>(array.data), array.size);
}
template <typename T>
void load(Unpacker& unpacker, cereal::BinaryData<T>& array) {
  unpacker.Read(static_cast<NumberIn<T>*>(array.data), array.size);
}

template <typename Archive, typename T>
void serialize(Archive& archive, cereal::SizeTag<T>& tag) {
  archive(tag.size);
}

template <typename Archive, typename T>
void serialize(Archive& archive, cereal::NameValuePair<T>& named) {
  archive(named.value);
}

}  // namespace tcid::store

CEREAL_SETUP_ARCHIVE_TRAITS(tcid::store::Unpacker, tcid::store::Packer)
