#include "host/geometry/mesh_validation.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cstring>
#include <map>
#include <sstream>

#include "host/scene/keys.h"

namespace spindrift {
namespace {

using nlohmann::json;

/// What is wrong with a file, if anything.
using Fault = std::optional<std::string>;

const json& member(const json& object, const char* key) {
  static const json absent;
  return object.contains(key) ? object[key] : absent;
}

/// Assimp copies positions, normals and UVs as if they were floats, and sparse data as if it were packed.
Fault fault_in_primitive(const json& primitive, const json& document) {
  constexpr int kFloat = 5126;
  const auto accessor_at = [&](const json& index) -> const json& {
    return document.at("accessors").at(index.get<size_t>());
  };
  for (const auto& [name, index] : primitive.at("attributes").items()) {
    const json& accessor = accessor_at(index);
    const bool needs_floats = name == "POSITION" || name == "NORMAL" || name.starts_with("TEXCOORD");
    if (needs_floats && accessor.at("componentType") != kFloat) {
      return fmt::format("{:.40} is stored as integers, which is not supported; export it without quantization", name);
    }
    if (accessor.contains("sparse") && accessor.contains("bufferView")) {
      const size_t packed = sizeof(float) * (accessor.at("type") == "VEC2" ? 2 : accessor.at("type") == "VEC3" ? 3 : 4);
      if (document.at("bufferViews").at(accessor["bufferView"].get<size_t>()).value("byteStride", packed) != packed) {
        return fmt::format("{:.40} is both sparse and interleaved, which is not supported; export it plain", name);
      }
    }
  }
  return {};
}

Fault fault_in_gltf(std::string_view bytes) {
  constexpr size_t kBinaryHeader = 20;
  if (bytes.starts_with("glTF") && bytes.size() >= kBinaryHeader) {
    std::array<uint32_t, 5> header{};  // magic, version, length, and the first chunk's length and type
    std::memcpy(header.data(), bytes.data(), kBinaryHeader);
    if (header[2] > bytes.size()) return "the file is cut off; copy or export it again";
    bytes = bytes.substr(kBinaryHeader, header[3]);
  }
  const json document = json::parse(bytes);
  if (!document.at("asset").at("version").get<std::string>().starts_with("2")) return "only glTF 2 is supported";
  for (const std::string name : member(document, "extensionsRequired")) {
    const bool is_harmless = name.starts_with("KHR_materials_") || name.starts_with("KHR_lights_") ||
                             name == "KHR_texture_transform" || name == "KHR_mesh_quantization";
    if (!is_harmless) return fmt::format("it needs {:.80}, which is not supported; export it without", name);
  }
  for (const json& node : member(document, "nodes")) {
    if (member(node, "extensions").contains("EXT_mesh_gpu_instancing")) {
      return "it uses EXT_mesh_gpu_instancing, which is not supported; export it without";
    }
  }
  for (const json& mesh : member(document, "meshes")) {
    for (const json& primitive : mesh.at("primitives")) {
      if (Fault fault = fault_in_primitive(primitive, document)) return fault;
    }
  }
  return {};
}

struct PlyElement {
  uint64_t rows = 0;
  int least_words = 0;  // in each
};

constexpr const char* kShortPly = "the file holds less than its header says; copy or export it again";

/// `body` starts at the end of the header's last line.
Fault fault_in_ply_rows(std::string_view body, const std::vector<PlyElement>& elements, int64_t line_number) {
  for (const PlyElement& element : elements) {
    for (uint64_t row = 0; row < element.rows;) {
      if (body.empty()) return kShortPly;
      std::string_view line = body.substr(1, body.find('\n', 1) - 1);
      body.remove_prefix(1 + line.size());
      ++line_number;
      int words = 0;
      while (words <= element.least_words && !take_word(line).empty()) ++words;
      if (words > 0 && words < element.least_words)
        return fmt::format("line {} has {} values, and the header asks for {}", line_number, words,
                           element.least_words);
      row += words > 0 ? 1 : 0;
    }
  }
  return {};
}

/// Assimp takes a PLY header's counts on trust, and makes up whatever is missing.
Fault fault_in_ply(std::string_view bytes) {
  const size_t header_end = bytes.find("end_header");
  if (header_end == std::string_view::npos) return "this is not a PLY file, or its header is cut off";
  const std::map<std::string, double> sizes{{"char", 1},   {"uchar", 1}, {"int8", 1},   {"uint8", 1},  {"short", 2},
                                            {"ushort", 2}, {"int16", 2}, {"uint16", 2}, {"double", 8}, {"float64", 8}};
  const auto size_of = [&](const std::string& type) { return sizes.contains(type) ? sizes.at(type) : 4; };
  std::istringstream header{std::string(bytes.substr(0, header_end))};
  bool is_text = false;
  std::vector<PlyElement> elements{{}};
  double least_bytes = 0;
  for (std::string line; std::getline(header, line);) {
    std::array<std::string, 5> words;
    std::istringstream(line) >> words[0] >> words[1] >> words[2] >> words[3] >> words[4];
    if (words[0] == "format") is_text = words[1] == "ascii";
    if (words[0] == "element") elements.push_back({std::strtoull(words[2].c_str(), nullptr, 10)});
    if (words[0] != "property") continue;
    const int least_items = words[4].starts_with("vertex_ind") ? 3 : 0;
    elements.back().least_words += 1 + least_items;
    least_bytes += static_cast<double>(elements.back().rows) *
                   (words[1] == "list" ? size_of(words[2]) + least_items * size_of(words[3]) : size_of(words[1]));
  }
  const std::string_view body = bytes.substr(std::min(bytes.find('\n', header_end), bytes.size()));
  if (is_text) return fault_in_ply_rows(body, elements, 1 + std::ranges::count(bytes.substr(0, header_end), '\n'));
  return static_cast<double>(body.size()) > least_bytes ? Fault() : kShortPly;
}

/// Assimp checks a binary STL's length, but reads a text one as far as it goes.
Fault fault_in_stl(std::string_view bytes) {
  const bool is_text = lower_case(bytes.substr(0, 5)) == "solid" && bytes.find('\0') == std::string_view::npos;
  if (!is_text || bytes.rfind(bytes[0] == 'S' ? "ENDSOLID" : "endsolid") != std::string_view::npos) return {};
  return "the file is cut off before its endsolid; copy or export it again";
}

}  // namespace

std::string_view take_word(std::string_view& line) {
  const auto is_blank = [](char letter) { return letter == ' ' || letter == '\t' || letter == '\r'; };
  const auto* first = std::ranges::find_if_not(line, is_blank);
  const std::string_view word(first, std::find_if(first, line.end(), is_blank));
  line = {word.end(), line.end()};
  return word;
}

MeshFormat validate_mesh_file(const std::filesystem::path& file, std::string_view bytes) {
  const auto refuse = [&](std::string_view why) { return InputError(fmt::format("{}: {}", file.string(), why)); };
  const std::map<std::string, MeshFormat> formats{{".obj", MeshFormat::obj},  {".ply", MeshFormat::ply},
                                                  {".stl", MeshFormat::stl},  {".gltf", MeshFormat::gltf},
                                                  {".glb", MeshFormat::gltf}, {".fbx", MeshFormat::fbx}};
  const auto format = formats.find(extension_of(file));
  if (format == formats.end()) throw refuse("a mesh file must end in .obj, .ply, .stl, .gltf, .glb or .fbx");
  if (bytes.empty()) throw refuse("the file is empty");
  Fault fault;
  try {
    if (format->second == MeshFormat::gltf) fault = fault_in_gltf(bytes);
    if (format->second == MeshFormat::ply) fault = fault_in_ply(bytes);
    if (format->second == MeshFormat::stl) fault = fault_in_stl(bytes);
  } catch (const json::exception& error) {
    fault = fmt::format("this is not valid glTF: {:.200}", error.what());
  }
  if (fault) throw refuse(*fault);
  return format->second;
}

}  // namespace spindrift
