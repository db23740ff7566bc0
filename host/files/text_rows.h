#pragma once

#include <fmt/compile.h>

#include <algorithm>
#include <span>
#include <vector>

#include "kernels/device/cpu/thread_pool.h"

namespace spindrift {

/// Turns rows into text on all threads, since that costs far more than writing it.
class TextRows {
 public:
  explicit TextRows(int threads) : threads_(threads), parts_(4 * static_cast<size_t>(threads)) {}

  /// `format(row, to)` writes at most `most_bytes` for a row, and returns their end. `output` gets the text in order.
  template <class Row>
  void write(auto& output, std::span<const Row> rows, size_t most_bytes, const auto& format) {
    const size_t rows_in_part = std::max<size_t>(1, kPartBytes / most_bytes);
    for (size_t first = 0; first < rows.size(); first += rows_in_part * parts_.size()) {
      const size_t count = std::min(rows_in_part * parts_.size(), rows.size() - first);
      const size_t share = (count + parts_.size() - 1) / parts_.size();
      for (Part& part : parts_) part.storage.resize(std::max(part.storage.size(), share * most_bytes));
      threads_.for_each(std::ssize(parts_), [&](size_t index) {
        char* end = parts_[index].storage.data();
        for (size_t row = index * share; row < std::min((index + 1) * share, count); ++row) {
          end = format(rows[first + row], end);
        }
        parts_[index].text = {parts_[index].storage.data(), end};
      });
      for (const Part& part : parts_) output.write(part.text);
    }
  }

  /// The most that a float or a 64-bit integer takes, with what separates it from the next.
  static constexpr size_t kNumberBytes = 32;

 private:
  static constexpr size_t kPartBytes = size_t{1} << 20;

  struct Part {
    std::vector<char> storage;
    std::string_view text;
  };

  kernels::cpu::ThreadPool threads_;
  std::vector<Part> parts_;
};

}  // namespace spindrift
