#include "engine/runtime/file_watch.h"

#include <cstdint>
#include <mutex>
#include <vector>

namespace apsp {
namespace {

struct WatchedMapping {
  std::weak_ptr<void> owner;
  std::uintptr_t start;
  std::size_t bytes;
  FileWatch file;
};

struct WatchedMappings {
  std::mutex mutex;
  std::vector<WatchedMapping> all;
};

WatchedMappings& watched_mappings() {
  static WatchedMappings mappings;
  return mappings;
}

}  // namespace

FileWatch::FileWatch(const std::filesystem::path& path, const struct stat& status,
                     std::string shown)
    : status_(status), shown_(std::move(shown)) {
  std::error_code no_folder;
  if (S_ISREG(status.st_mode)) path_ = std::filesystem::absolute(path, no_folder);
}

std::optional<InputError> FileWatch::change() const {
  struct stat now = {};
  if (::stat(path_.c_str(), &now) != 0 || now.st_dev != status_.st_dev ||
      now.st_ino != status_.st_ino ||
      (now.st_size == status_.st_size && now.st_mtim.tv_sec == status_.st_mtim.tv_sec &&
       now.st_mtim.tv_nsec == status_.st_mtim.tv_nsec)) {
    return std::nullopt;
  }
  return InputError(shown_ + " was changed while it was in use; read it again, and then leave it");
}

void FileWatch::watch(const std::shared_ptr<void>& mapping, std::size_t bytes) const {
  auto& [mutex, all] = watched_mappings();
  const std::lock_guard lock(mutex);
  std::erase_if(all, [](const WatchedMapping& each) { return each.owner.expired(); });
  all.push_back({mapping, reinterpret_cast<std::uintptr_t>(mapping.get()), bytes, *this});
}

std::optional<InputError> changed_mapping(const void* address) {
  auto& [mutex, all] = watched_mappings();
  const std::lock_guard lock(mutex);
  for (const auto& [owner, start, bytes, file] : all) {
    const bool is_meant =
        address == nullptr || reinterpret_cast<std::uintptr_t>(address) - start < bytes;
    if (!is_meant || owner.expired()) continue;
    if (std::optional<InputError> change = file.change()) return change;
  }
  return std::nullopt;
}

}  // namespace apsp
