// Takes plain structs apart into 32-bit words, so that each word can have a column of its own.
#pragma once

#include <cstring>
#include <utility>

#include "kernels/maths/numbers.h"

namespace spindrift::kernels {

template <class T>
constexpr int kWordsIn = sizeof(T) / 4;

/// Calls `action` with each word's number as a constant, which lets the struct live in registers.
template <class T, class Action>
SPINDRIFT_PORTABLE void for_each_word(Action action) {
  static_assert(sizeof(T) % sizeof(uint32_t) == 0);
  [&]<int... Word>(std::integer_sequence<int, Word...>) {
    (action(Word), ...);
  }(std::make_integer_sequence<int, kWordsIn<T>>{});
}

template <class T>
SPINDRIFT_PORTABLE uint32_t word_of(const T& value, int word) {
  uint32_t bits = 0;
  memcpy(&bits, reinterpret_cast<const char*>(&value) + word * sizeof(bits), sizeof(bits));
  return bits;
}

/// `read` gives each word by its number.
template <class T, class Read>
SPINDRIFT_PORTABLE T from_words(Read read) {
  T value;
  for_each_word<T>([&](int word) {
    const uint32_t bits = read(word);
    memcpy(reinterpret_cast<char*>(&value) + word * sizeof(bits), &bits, sizeof(bits));
  });
  return value;
}

/// `first ? a : b`, word by word. Compilers turn that operator on a struct into a choice of address, which keeps both
/// out of registers.
template <class T>
  requires(!Number<T>)
SPINDRIFT_PORTABLE T choose(bool first, const T& a, const T& b) {
  return from_words<T>([&](int word) {
    const uint32_t from_a = word_of(a, word);
    const uint32_t from_b = word_of(b, word);
    return first ? from_a : from_b;
  });
}

}  // namespace spindrift::kernels
