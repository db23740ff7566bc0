#include "spindrift/file_watch.h"

#include <sys/stat.h>

#include <algorithm>
#include <chrono>

namespace spindrift {

FileWatch::Stamp FileWatch::stamp_of(const std::filesystem::path& file) {
  struct stat facts{};
  if (stat(file.c_str(), &facts) != 0) return {};
  // Use ctime, which unlike mtime cannot be set back by a copy that preserves dates.
  return {facts.st_ino, facts.st_size, facts.st_ctim.tv_sec * 1'000'000'000 + facts.st_ctim.tv_nsec};
}

void FileWatch::add(const std::filesystem::path& file) {
  if (!stamps_.contains(file)) stamps_[file] = stamp_of(file);
}

bool FileWatch::is_unchanged() const {
  return std::ranges::all_of(stamps_, [](const auto& entry) { return stamp_of(entry.first) == entry.second; });
}

bool FileWatch::take_change() {
  // Longer than the tick of the file system's clock, within which a second write could leave the same stamp.
  constexpr std::chrono::milliseconds kPause(15);
  if (is_unchanged()) return false;
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  std::map<std::filesystem::path, Stamp> present = stamps_;
  for (auto& [file, stamp] : present) {
    stamp = stamp_of(file);
    if (std::chrono::abs(now - std::chrono::nanoseconds(stamp.changed_at)) < kPause) return false;
  }
  stamps_ = std::move(present);
  return true;
}

}  // namespace spindrift
