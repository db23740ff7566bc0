#pragma once

#include <cstdio>
#include <filesystem>
#include <string_view>

namespace spindrift {

/// A file that appears whole or not at all: it is written aside, and renamed by `commit`.
class OutputFile {
 public:
  explicit OutputFile(const std::filesystem::path& file);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  void write(std::string_view bytes);
  /// For another program that is to do the writing.
  const std::filesystem::path& path_in_use() const { return aside_.empty() ? name_ : aside_; }
  void commit();

 private:
  [[noreturn]] void fail() const;

  std::filesystem::path name_;
  std::filesystem::path target_;
  std::filesystem::path aside_;  // empty for a pipe or a device, which cannot be replaced
  std::FILE* stream_ = nullptr;
};

/// Throws InputError unless the file ends in `extension`, in any letter case.
void require_extension(const std::filesystem::path& file, std::string_view extension);

}  // namespace spindrift
