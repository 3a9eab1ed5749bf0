#pragma once

#include <fstream>
#include <functional>
#include <optional>
#include <unordered_map>
#include <vector>

#include "core/files.hpp"

namespace kumosim {

/// The finished runs of a sweep folder. Each process appends checksummed lines to a file of its own, so that nothing
/// needs a lock and a line cut short by a kill or a full disk is simply not there. A run is known by the fingerprint of
/// its inputs and its seed, so results of other inputs are never mistaken for it.
class Journal {
public:
  explicit Journal(fs::path folder) : folder_(std::move(folder)) {}

  static std::string key(const std::string& identity, std::uint64_t seed) {
    return identity + "-" + std::to_string(seed);
  }

  /// `values` are those of the summary, with commas between. A tab may follow, and then what else the run depends on.
  void record(const std::string& key, const std::string& values) { append(key + " ok " + values); }
  void record_failure(const std::string& key, const std::string& cause);

  /// Reads what all processes have written, but for runs whose dependencies have changed. Only positions are kept.
  void reload(const std::function<bool(std::string_view dependencies)>& are_unchanged);
  [[nodiscard]] bool is_done(const std::string& key) const;
  /// Empty if the run is not done.
  [[nodiscard]] std::vector<double> values(const std::string& key);
  [[nodiscard]] std::string failure(const std::string& key);

private:
  struct Position {
    std::uint32_t file;
    bool done;
    std::streamoff offset;
  };

  void append(const std::string& text);
  std::string payload(const Position& position);

  fs::path folder_;
  std::optional<OutputFile> own_;
  std::vector<fs::path> files_;
  std::unordered_map<std::size_t, Position> positions_;
  std::ifstream open_;
  std::uint32_t open_file_ = UINT32_MAX;
};

}  // namespace kumosim
