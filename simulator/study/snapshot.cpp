#include "study/snapshot.hpp"

#include <fmt/format.h>

#include <random>

#include "core/fingerprint.hpp"

namespace kumosim {

fs::path Snapshot::copy_of(const fs::path& file) const {
  return root() / fs::weakly_canonical(fs::absolute(file)).relative_path();
}

const std::string& Snapshot::take(const fs::path& file) {
  const auto [entry, is_new] = fingerprints_.try_emplace(file);
  if (!is_new) return entry->second;
  const fs::path copy = copy_of(file);
  if (!fs::exists(copy)) {
    if (!fs::is_regular_file(file)) return entry->second;
    fs::create_directories(copy.parent_path());
    const fs::path partial = folder_ / fmt::format("partial-{:08x}", std::random_device()());
    fs::copy_file(file, partial);
    fs::rename(partial, copy);
  }
  entry->second = fingerprint_file(copy);
  return entry->second;
}

}  // namespace kumosim
