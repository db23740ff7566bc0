#include "spindrift/video.h"

#include <fmt/format.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <utility>

#include "host/files/output_file.h"
#include "host/images/unpremultiply.h"
#include "host/scene/keys.h"

namespace spindrift {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

/// A GIF's delays are in hundredths of a second, and browsers play any that is under two of them as ten.
constexpr double kMaxGifFps = 50;

Words format_options(const std::string& extension, bool transparent) {
  // A palette for each frame, since one for all of them would keep every frame in memory.
  if (extension == ".gif")
    return {"-vf", "split[a][b];[a]palettegen=stats_mode=single[p];[b][p]paletteuse=new=1:dither=bayer", "-f", "gif"};

  // The frames are tagged, since ffmpeg 7 and later take their tags over the encoder's options.
  const std::string to_yuv = fmt::format(
      "scale=out_color_matrix=bt709,format={},"
      "setparams=range=tv:colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1",
      transparent ? "yuva420p" : "yuv420p");
  if (extension == ".webm") {
    return {"-vf", to_yuv,    "-c:v", "libvpx-vp9", "-crf", "24", "-b:v",
            "0",   "-row-mt", "1",    "-cpu-used",  "4",    "-f", "webm"};
  }
  // Players take H.264 only with even sides.
  const std::string padded = "pad=ceil(iw/2)*2:ceil(ih/2)*2," + to_yuv;
  return {"-vf", padded, "-c:v", "libx264", "-crf", "17", "-preset", "fast", "-movflags", "+faststart", "-f", "mp4"};
}

/// Four pixels share their chroma whatever their alpha, so the black of clear ones would turn an edge grey.
Picture with_clear_pixels_colored(Picture picture) {
  const glm::ivec2 size(picture.width, picture.height);
  const auto premultiplied = [&](glm::ivec2 at) {
    const glm::vec4 pixel = picture.at(at.x, at.y);
    return glm::vec4(glm::vec3(pixel) * pixel.a, pixel.a);
  };
  const Field<glm::vec4> colors = unpremultiplied(Field<glm::vec4>::made(size, premultiplied), glm::vec3(0));
  std::ranges::transform(colors.values, picture.pixels.begin(),
                         [](glm::vec4 color) { return Picture::Pixel(color + 0.5F); });
  return picture;
}

}  // namespace

class Video::Encoder {
 public:
  Encoder(const fs::path& file, glm::ivec2 size, double fps, bool transparent)
      : name_(file),
        output_(file),
        transparent_(transparent),
        fps_(fps),
        file_fps_(extension_of(file) == ".gif" ? std::min(fps, kMaxGifFps) : fps) {
    Words words{"ffmpeg",
                "-nostdin",
                "-loglevel",
                "error",
                "-y",
                "-f",
                "rawvideo",
                "-pixel_format",
                "rgba",
                "-video_size",
                fmt::format("{}x{}", size.x, size.y),
                "-framerate",
                fmt::format("{}", file_fps_),
                "-i",
                "pipe:0"};
    std::ranges::copy(format_options(extension_of(file), transparent), std::back_inserter(words));
    words.push_back("file:" + output_.path_in_use().string());  // or a name might be read as an option or a protocol
    start(words);
  }
  Encoder(const Encoder&) = delete;
  Encoder& operator=(const Encoder&) = delete;
  ~Encoder() {
    if (process_ == 0) return;
    kill(process_, SIGKILL);
    wait_for_exit();
  }

  void add(const Picture& picture) {
    // Drop pictures here to match the file's frame rate, since ffmpeg 5's own filter can drop them all. Each frame of
    // the file takes the picture that is showing as it begins.
    if (static_cast<double>(kept_) * fps_ >= static_cast<double>(++added_) * file_fps_) return;
    ++kept_;
    if (transparent_) return send_pixels(with_clear_pixels_colored(picture));
    send_pixels(picture);
  }

  void finish() {
    // ffmpeg can report a full disk and still exit with 0.
    if (wait_for_exit() != 0 || std::ftell(complaints_.get()) != 0) fail();
    output_.commit();
  }

 private:
  void start(Words& words) {
    // A socket, because writing to a closed pipe would end the whole program.
    std::array<int, 2> ends{};
    if (!complaints_ || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
      throw std::system_error(errno, std::generic_category(), "cannot start ffmpeg");
    std::vector<char*> arguments;
    for (std::string& word : words) arguments.push_back(word.data());
    arguments.push_back(nullptr);

    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, ends[0], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&files, fileno(complaints_.get()), STDERR_FILENO);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);  // Ctrl-C is then ours alone to act on
    const int error = posix_spawnp(&process_, "ffmpeg", &files, &attributes, arguments.data(), environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    close(ends[0]);
    socket_ = ends[1];
    if (error == 0) return;
    close(socket_);
    throw std::runtime_error(
        fmt::format("{}: a video needs ffmpeg, which cannot be run: {}; install it, or render to frame-####.png",
                    name_.string(), std::strerror(error)));
  }

  void send_pixels(const Picture& picture) {
    for (std::span bytes = std::as_bytes(std::span(picture.pixels)); !bytes.empty();) {
      const ssize_t sent = send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
      if (sent < 0 && errno != EINTR) wait_for_exit(), fail();
      bytes = bytes.subspan(std::max<ssize_t>(sent, 0));
    }
  }

  int wait_for_exit() {
    close(socket_);
    int status = 0;
    waitpid(std::exchange(process_, 0), &status, 0);
    std::fseek(complaints_.get(), 0, SEEK_END);
    return status;
  }

  [[noreturn]] void fail() const {
    std::array<char, 512> line{};
    std::fseek(complaints_.get(), 0, SEEK_SET);
    const std::string_view reason =
        std::fgets(line.data(), line.size(), complaints_.get()) != nullptr ? line.data() : "it gave no reason";
    throw std::runtime_error(fmt::format("{}: ffmpeg failed: {}", name_.string(), reason.substr(0, reason.find('\n'))));
  }

  fs::path name_;
  OutputFile output_;
  bool transparent_;
  double fps_;
  double file_fps_;
  int64_t added_ = 0;
  int64_t kept_ = 0;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> complaints_{std::tmpfile(), &std::fclose};
  pid_t process_ = 0;
  int socket_ = -1;
};

bool Video::has_extension(const fs::path& file) {
  const std::string extension = extension_of(file);
  return extension == ".mp4" || extension == ".webm" || extension == ".gif";
}

bool Video::can_be_transparent(const fs::path& file) { return extension_of(file) == ".webm"; }

Video::Video(const fs::path& file, glm::ivec2 size, double fps, bool transparent) {
  if (!has_extension(file))
    throw InputError(fmt::format("{}: the name must end in .mp4, .webm or .gif", file.string()));
  encoder_ = std::make_unique<Encoder>(file, size, fps, transparent && can_be_transparent(file));
}
Video::~Video() = default;

void Video::add(const Picture& picture) { encoder_->add(picture); }
void Video::finish() { encoder_->finish(); }

}  // namespace spindrift
