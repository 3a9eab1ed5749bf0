#pragma once

#include <functional>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "core/error.hpp"
#include "core/process.hpp"
#include "core/schema.hpp"
#include "core/small_vector.hpp"

namespace kumosim {

/// A platform as SimGrid's own loader reads it. Some files crash that, and a process can load only one, so it runs in a
/// child, which stays to be asked for routes. Every failure is an InputError.
class SimGridFile {
public:
  struct Host {
    std::string name;
    double speed = 0;
    std::size_t cores = 1;
    std::string watts;               ///< as written for its state
    std::vector<std::string> zones;  ///< that hold it, the innermost first
  };
  struct Link {
    enum class Sharing : std::uint8_t { shared, fat_pipe, wifi };

    std::string name;
    double bandwidth = 0;
    double latency = 0;
    Sharing sharing = Sharing::shared;
  };
  /// By their places in links().
  using Links = SmallVector<std::uint32_t, 6>;
  /// Gives the `bandwidth` that is written for a link, since SimGrid does not tell that of a Wi-Fi cell.
  using WrittenBandwidth = std::function<std::string(const std::string& link)>;

  /// `gateway` is a host or a router, or empty for the first host.
  SimGridFile(const std::string& text, Location file, const Name& gateway, const WrittenBandwidth& written);

  /// In the order of the file.
  [[nodiscard]] const std::vector<Host>& hosts() const { return hosts_; }
  [[nodiscard]] const std::vector<Link>& links() const { return links_; }
  /// Between two hosts, by their places in hosts(). The place after the last is the gateway. Nothing if there is none.
  const std::optional<Links>& route(std::size_t from, std::size_t to);

private:
  std::string next_line();
  [[noreturn]] void fail(bool has_timed_out);
  void fetch(std::size_t from, std::size_t first, std::size_t count);

  Location file_;
  Process loader_;
  std::size_t read_ = 0;  // of the loader's output
  bool has_clusters_;
  bool is_loaded_ = false;
  std::string complaints_;
  std::vector<Host> hosts_;
  std::vector<Link> links_;
  std::vector<std::uint32_t> misses_;  // by sender
  std::unordered_map<std::size_t, std::optional<Links>> routes_;
};

}  // namespace kumosim
