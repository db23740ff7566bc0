#pragma once

#include <cstdint>
#include <filesystem>
#include <map>

namespace spindrift {

/// Notices when files are written, replaced, removed or made. It asks the file system each time, which for a scene's
/// few files takes microseconds, and works on network mounts and with editors that save by renaming.
class FileWatch {
 public:
  /// Call this before reading the file, so that no write falls between. It need not exist.
  void add(const std::filesystem::path& file);

  /// Whether every file is as it was when it was added, or when `take_change` last returned true.
  bool is_unchanged() const;
  /// True once for each change, when the writing has paused.
  bool take_change();

 private:
  struct Stamp {
    uint64_t inode = 0;
    int64_t bytes = 0;
    int64_t changed_at = 0;  // nanoseconds

    bool operator==(const Stamp&) const = default;
  };
  static Stamp stamp_of(const std::filesystem::path& file);

  std::map<std::filesystem::path, Stamp> stamps_;
};

}  // namespace spindrift
