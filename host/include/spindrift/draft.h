// A scene that is being worked on: its file as it was last read, and edits on top. The file is never written.
#pragma once

#include "spindrift/controls.h"
#include "spindrift/file_watch.h"

namespace spindrift {

struct SceneSource {
  std::filesystem::path file_or_name;
  std::vector<std::string> settings{};
  std::optional<double> count{};  // for `scale_to_count`
};

/// A draft is always valid and immutable: each operation returns a new one, or throws InputError. Even when it throws,
/// `watch` has been given every file that it tried to read.
class Draft {
 public:
  struct Edit {
    std::string path;
    std::string value;
  };

  Draft(SceneSource source, FileWatch& watch);

  /// Reads the files again. An edit is dropped if the file has changed that key, or no longer allows the edit.
  Draft reloaded(FileWatch& watch) const;
  Draft edited(const Edit& edit, FileWatch& watch) const;
  /// Without the edits of this key and of those inside it. An empty path undoes them all.
  Draft undone(const std::string& path, FileWatch& watch) const;

  const std::filesystem::path& file() const { return source_.file_or_name; }
  /// With its meshes loaded. Those whose files have not changed are shared with the draft before.
  const Scene& scene() const { return scene_; }
  const ControlGroup& controls() const { return controls_; }
  /// Warnings, such as of a missing texture or a dropped edit.
  const std::vector<std::string>& notices() const { return notices_; }

  const std::vector<Edit>& edits() const { return edits_; }
  /// The lines to put in the file, under the heading of each table.
  std::string edits_as_toml() const;
  /// `--set` options, quoted for a shell.
  std::string edits_as_options() const;

 private:
  struct LoadedMesh {
    MeshSource source;
    FileWatch files;
  };

  std::vector<std::string> settings_with(const std::vector<Edit>& edits) const;
  void read(FileWatch& watch);
  void keep_edits_since(const Draft& before);
  void build(FileWatch& watch);
  void load_assets(FileWatch& watch);

  SceneSource source_;
  std::string text_;
  std::vector<Edit> edits_;
  Scene scene_;
  ControlGroup controls_;
  std::vector<LoadedMesh> meshes_;
  std::vector<std::string> notices_;
};

}  // namespace spindrift
