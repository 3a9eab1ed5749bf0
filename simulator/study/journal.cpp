#include "study/journal.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <random>

#include "core/fingerprint.hpp"
#include "core/text.hpp"
#include "results/metrics/sketch.hpp"

namespace kumosim {
namespace {

constexpr std::size_t checksum_length = 16;

std::size_t hash_of(std::string_view key) { return std::hash<std::string_view>{}(key); }

}  // namespace

void Journal::append(const std::string& text) {
  if (!own_) {
    fs::create_directories(folder_);
    // Names sort by time, so that the latest failure of a run is the one that is reported.
    own_.emplace(folder_ / fmt::format("{}-{:08x}.log", std::chrono::system_clock::now().time_since_epoch().count(),
                                       std::random_device()()),
                 "wxe");
  }
  own_->write(fingerprint(text) + " " + text + "\n");
  own_->flush();
}

void Journal::record_failure(const std::string& key, const std::string& cause) {
  append(key + " failed " + replace_all(cause, "\n", " "));
}

void Journal::reload(const std::function<bool(std::string_view)>& are_unchanged) {
  files_.clear();
  positions_.clear();
  open_file_ = UINT32_MAX;
  std::error_code missing;
  for (const auto& entry : fs::directory_iterator(folder_, missing)) files_.push_back(entry.path());
  std::ranges::sort(files_);
  for (std::uint32_t file = 0; file < files_.size(); ++file) {
    std::ifstream stream(files_[file]);
    std::streamoff offset = 0;
    for (std::string line; std::getline(stream, line); offset += std::ssize(line) + 1) {
      const std::string_view text = std::string_view(line).substr(std::min(line.size(), checksum_length + 1));
      const std::size_t space = text.find(' ');
      if (space == std::string_view::npos || !line.starts_with(fingerprint(text))) continue;
      const Position position{file, text.substr(space).starts_with(" ok "), offset};
      const std::size_t tab = text.find('\t');
      if (position.done && tab != std::string_view::npos && !are_unchanged(text.substr(tab))) continue;
      const auto [known, is_new] = positions_.try_emplace(hash_of(text.substr(0, space)), position);
      if (!known->second.done) known->second = position;
    }
  }
}

bool Journal::is_done(const std::string& key) const {
  const auto found = positions_.find(hash_of(key));
  return found != positions_.end() && found->second.done;
}

std::string Journal::payload(const Position& position) {
  if (open_file_ != position.file) open_ = std::ifstream(files_[open_file_ = position.file]);
  open_.clear();
  open_.seekg(position.offset);
  std::string text;
  std::getline(open_ >> text >> text >> text, text);
  return std::string(trim(text));
}

std::vector<double> Journal::values(const std::string& key) {
  std::vector<double> numbers;
  if (!is_done(key)) return numbers;
  const std::string line = payload(positions_.at(hash_of(key)));
  for (const std::string& text : split(line.substr(0, line.find('\t')), ','))
    numbers.push_back(text.empty() ? undefined : std::strtod(text.c_str(), nullptr));
  return numbers;
}

std::string Journal::failure(const std::string& key) {
  const auto found = positions_.find(hash_of(key));
  return found == positions_.end() ? "never reported back" : payload(found->second);
}

}  // namespace kumosim
