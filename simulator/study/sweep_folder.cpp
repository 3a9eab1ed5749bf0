#include "study/sweep_folder.hpp"

#include "core/error.hpp"

namespace kumosim {

SweepFolder::SweepFolder(const fs::path& path, std::vector<std::string> names) {
  const fs::path lock = path / Manifest::sweep_lock_name;
  if (!path.empty() && !fs::exists(path)) fs::create_directories(path);
  std::error_code not_a_folder;
  if (!fs::exists(lock, not_a_folder)) names.insert(names.end(), {journal_in({}), slurm_in({})});
  tables_.emplace(path, "sweep", names);
  lock_.emplace(lock);
  if (!lock_->try_to_take()) throw InputError(Location::of_file(path), "another sweep is using this folder");
}

}  // namespace kumosim
