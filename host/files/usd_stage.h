// USD as text. It lists all the frames of one attribute together, while a simulation gives all the attributes of one
// frame, so the values wait in a nameless file until the last frame.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "host/files/output_file.h"

namespace spindrift {

class UsdStage {
 public:
  /// Of an attribute, which is an array.
  struct Declaration {
    std::string type_and_name;  // "point3f[] points"
    std::string_view metadata{};
    /// Write it without time samples unless it changes, even in an animation of one frame.
    bool is_steady = false;
  };

  /// With no `fps` the stage is a still, and takes one frame.
  UsdStage(const std::filesystem::path& file, std::optional<double> fps);

  /// `name` is any text. Prims are numbered from 0.
  void add_prim(std::string_view type, std::string name, std::string_view fixed_line = {});
  /// An attribute that is not opened in a frame keeps its value from the one before.
  void begin_frame(int64_t frame);
  /// Directs later calls of `write` to this attribute in the current frame. Each element written must end in a comma.
  void open(size_t prim, const Declaration& declaration);
  void write(std::string_view text);
  void finish();

 private:
  /// A range of bytes in the temporary file.
  struct Piece {
    int64_t first = 0;
    int64_t bytes = 0;
  };
  struct Attribute {
    Declaration declaration;
    std::map<int64_t, std::vector<Piece>> frames;
  };
  struct Prim {
    std::string_view type;
    std::string name;
    std::string_view fixed_line;
    std::map<std::string, Attribute> attributes;
  };

  void write_attribute(const Attribute& attribute);
  void write_array(const std::vector<Piece>& pieces);
  [[noreturn]] void fail() const;

  std::filesystem::path file_;
  std::optional<double> fps_;
  OutputFile output_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> waiting_;
  int64_t waiting_bytes_ = 0;
  std::vector<Prim> prims_;
  std::vector<int64_t> frames_;
  std::vector<Piece>* open_ = nullptr;
  std::vector<char> in_transit_;
};

}  // namespace spindrift
