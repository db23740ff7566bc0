#pragma once

#include <memory>
#include <optional>
#include <string>
#include <typeindex>
#include <vector>

#include "spindrift/file_watch.h"

namespace spindrift {

/// Lets a reloaded scene reuse what the previous one made from the same files. It holds only weak references. Copies
/// share one cache, which is not thread-safe.
class FileCache {
 public:
  using Files = std::vector<std::optional<std::filesystem::path>>;

  /// What `make` last gave for this recipe and these files, if it is still held and they have not changed.
  template <class Make, class T = std::invoke_result_t<Make>>
  std::shared_ptr<const T> get(const std::string& recipe, const Files& files, const Make& make) const {
    std::erase_if(*entries_, [](const auto& entry) { return entry.second.made.expired(); });
    const Entries::key_type key{typeid(T), recipe, files};
    if (const auto found = entries_->find(key); found != entries_->end() && found->second.files.is_unchanged()) {
      return std::static_pointer_cast<const T>(found->second.made.lock());
    }
    FileWatch watch;
    for (const auto& file : files) {
      if (file) watch.add(*file);
    }
    auto made = std::make_shared<const T>(make());
    (*entries_)[key] = {watch, made};
    return made;
  }

 private:
  struct Entry {
    FileWatch files;
    std::weak_ptr<const void> made;
  };
  using Entries = std::map<std::tuple<std::type_index, std::string, Files>, Entry>;

  std::shared_ptr<Entries> entries_ = std::make_shared<Entries>();
};

}  // namespace spindrift
