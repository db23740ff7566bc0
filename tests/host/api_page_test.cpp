// The code in docs/api.md is cut from the examples, which are built and run.

#include <fstream>

#include "tests/support.h"

namespace spindrift::tests {
namespace {

/// With no indents.
std::string text_of(const std::filesystem::path& file) {
  std::ifstream stream(file);
  std::string text;
  for (std::string line; std::getline(stream >> std::ws, line);) text += line + "\n";
  return text;
}

TEST(ApiPage, EverySnippetIsInAnExample) {
  const auto root = std::filesystem::path(SPINDRIFT_TESTS_FOLDER).parent_path();
  std::string examples;
  for (const auto& entry : std::filesystem::directory_iterator(root / "examples")) examples += text_of(entry);
  const std::string page = text_of(root / "docs/api.md");
  int snippets = 0;
  for (size_t fence = page.find("```"); fence != std::string::npos; ++snippets) {
    const size_t first = page.find('\n', fence) + 1;
    const size_t end = page.find("```", first);
    const std::string snippet = page.substr(first, end - first);
    EXPECT_NE(examples.find(snippet), std::string::npos) << snippet;
    fence = page.find("```", page.find('\n', end));
  }
  EXPECT_GE(snippets, 5);
}

}  // namespace
}  // namespace spindrift::tests
