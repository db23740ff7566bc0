#pragma once

#include <glm/vec2.hpp>

#include <memory>

#include "spindrift/image.h"

namespace spindrift {

/// An MP4, WebM or GIF, encoded by the ffmpeg on the PATH. A file that exists is replaced whole or not at all.
class Video {
 public:
  static bool has_extension(const std::filesystem::path& file);
  /// Only WebM does.
  static bool can_be_transparent(const std::filesystem::path& file);

  /// Throws if there is no ffmpeg, or the file cannot be written.
  Video(const std::filesystem::path& file, glm::ivec2 size, double fps, bool transparent);
  Video(const Video&) = delete;
  Video& operator=(const Video&) = delete;
  ~Video();

  /// A GIF keeps at most 50 pictures of each second.
  void add(const Picture& picture);
  /// Completes the file. If this is never called, the video is discarded.
  void finish();

 private:
  class Encoder;
  std::unique_ptr<Encoder> encoder_;
};

}  // namespace spindrift
