#include "spindrift/draft.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "host/editing/assets_of.h"
#include "host/scene/document.h"
#include "host/scene/load.h"

namespace spindrift {
namespace {

bool is_within(const std::string& path, const std::string& outer) {
  return outer.empty() || path == outer || path.starts_with(outer + ".");
}

bool is_same_recipe(const MeshSource& a, const MeshSource& b) {
  return a.file == b.file && a.primitive == b.primitive && a.segments == b.segments;
}

std::string as_shell_word(const std::string& text) {
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || std::string_view("_.=+-").find(letter) != std::string_view::npos;
  };
  if (std::ranges::all_of(text, is_plain)) return text;
  std::string word = "'";
  for (const char letter : text) word += letter == '\'' ? std::string(R"('\'')") : std::string(1, letter);
  return word + "'";
}

}  // namespace

Draft::Draft(SceneSource source, FileWatch& watch) : source_(std::move(source)) {
  source_.file_or_name = locate_scene(source_.file_or_name);
  read(watch);
  build(watch);
}

Draft Draft::reloaded(FileWatch& watch) const {
  Draft next = *this;
  next.notices_.clear();
  next.read(watch);
  next.keep_edits_since(*this);
  next.build(watch);
  return next;
}

Draft Draft::edited(const Edit& edit, FileWatch& watch) const {
  Draft next = *this;
  next.notices_.clear();
  std::erase_if(next.edits_, [&](const Edit& old) { return is_within(old.path, edit.path); });
  next.edits_.push_back(edit);
  next.build(watch);
  return next;
}

Draft Draft::undone(const std::string& path, FileWatch& watch) const {
  Draft next = *this;
  next.notices_.clear();
  std::erase_if(next.edits_, [&](const Edit& old) { return is_within(old.path, path); });
  next.build(watch);
  return next;
}

std::vector<std::string> Draft::settings_with(const std::vector<Edit>& edits) const {
  std::vector<std::string> settings = source_.settings;
  for (const auto& [path, value] : edits) settings.push_back(fmt::format("{}={}", path, value));
  return settings;
}

void Draft::read(FileWatch& watch) {
  watch.add(file());
  std::error_code missing;
  const bool is_spent_pipe = !text_.empty() && std::filesystem::is_fifo(file(), missing);
  if (!is_spent_pipe) text_ = read_scene_text(file());
}

void Draft::keep_edits_since(const Draft& before) {
  if (edits_.empty()) return;
  parse_scene(text_, file(), source_.settings);  // if the file itself is broken, throw before dropping any edit
  const toml::table old_document = parse_document(before.text_, file());
  const toml::table new_document = parse_document(text_, file());
  const auto is_valid = [&] {
    try {
      parse_scene(text_, file(), settings_with(edits_));
      return true;
    } catch (const InputError&) {
      return false;
    }
  };
  std::erase_if(edits_, [&](const Edit& edit) {
    return written_value(old_document, edit.path) != written_value(new_document, edit.path);
  });
  if (is_valid()) return;
  for (const Edit& edit : std::exchange(edits_, {})) {
    edits_.push_back(edit);
    if (is_valid()) continue;
    edits_.pop_back();
    notices_.push_back(fmt::format("the file no longer allows the edit {}={}", edit.path, edit.value));
  }
}

void Draft::build(FileWatch& watch) {
  scene_ = parse_scene(text_, file(), settings_with(edits_));
  controls_ = controls_of(scene_, file().parent_path());
  load_assets(watch);
  if (source_.count) scale_to_count(scene_, *source_.count);
}

void Draft::load_assets(FileWatch& watch) {
  const Assets assets = assets_of(scene_);
  for (const std::filesystem::path& named : assets.files) watch.add(named);
  const std::vector<LoadedMesh> before = std::exchange(meshes_, std::vector<LoadedMesh>(assets.meshes.size()));
  const auto watch_meshes = [&] {
    for (size_t index = 0; index < meshes_.size(); ++index) {
      meshes_[index].source = *assets.meshes[index];
      for (const std::filesystem::path& used : files_of(meshes_[index].source)) {
        meshes_[index].files.add(used);
        watch.add(used);
      }
    }
  };
  watch_meshes();
  for (MeshSource* source : assets.meshes) {
    const auto kept = std::ranges::find_if(
        before, [&](const LoadedMesh& old) { return is_same_recipe(old.source, *source) && old.files.is_unchanged(); });
    if (kept != before.end()) source->geometry = kept->source.geometry;
  }
  std::ranges::move(load_meshes(scene_), std::back_inserter(notices_));
  watch_meshes();  // only now are their textures known
}

std::string Draft::edits_as_toml() const {
  toml::table document = parse_document(text_, file());
  for (const std::string& setting : settings_with(edits_)) apply_setting(document, setting);
  std::vector<std::string> paths(edits_.size());
  std::ranges::transform(edits_, paths.begin(), &Edit::path);
  return excerpt_of(document, paths);
}

std::string Draft::edits_as_options() const {
  std::vector<std::string> options;
  options.reserve(edits_.size());
  for (const auto& [path, value] : edits_)
    options.push_back("--set " + as_shell_word(fmt::format("{}={}", path, value)));
  return fmt::format("{}", fmt::join(options, " "));
}

}  // namespace spindrift
