#include "core/error.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "core/text.hpp"

namespace kumosim {
namespace {

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t replace = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replace, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

std::pair<std::size_t, const std::string*> nearest(std::string_view name, const std::vector<std::string>& known) {
  constexpr std::size_t compared_length = 80;
  const std::string wanted = lower_case(name.substr(0, compared_length));
  std::pair<std::size_t, const std::string*> best{SIZE_MAX, nullptr};
  for (const std::string& other : known)
    best = std::min(best, {edit_distance(wanted, lower_case(other.substr(0, compared_length))), &other});
  return best;
}

}  // namespace

Location Location::of_file(std::string name) { return {std::make_shared<const std::string>(std::move(name))}; }

std::string Location::message(std::string_view severity, std::string_view cause) const {
  std::string text = file ? *file : "kumosim";
  if (line > 0) text += fmt::format(":{}:{}", line, std::max<std::size_t>(column, 1));
  return fmt::format("{}: {}: {}", text, severity, cause);
}

InputError::InputError(const std::vector<std::string>& messages)
    : std::runtime_error(fmt::format("{}", fmt::join(messages, "\n"))) {}

std::logic_error lost_track_of(const std::string& what) {
  return std::logic_error("the run has lost track of " + what +
                          "; this is a fault in kumosim, so please report it with the scenario");
}

void Diagnostics::add(std::string message) {
  ++count_;
  // An anchor that is used twice would report each of its errors twice.
  if (std::ranges::find(errors_, message) == errors_.end()) errors_.push_back(std::move(message));
  if (errors_.size() < max_errors) return;
  errors_.push_back(fmt::format("stopped after {} errors", max_errors));
  throw InputError(errors_);
}

void Diagnostics::throw_if_any() const {
  if (!errors_.empty()) throw InputError(errors_);
}

const std::string* likely_meant(std::string_view name, const std::vector<std::string>& known) {
  const auto [distance, other] = nearest(name, known);
  return distance <= 1 + name.size() / 4 ? other : nullptr;
}

std::string unknown_name(std::string_view what, std::string_view name, const std::vector<std::string>& known) {
  constexpr std::size_t listed_names = 20;
  const std::string message = fmt::format("unknown {} {}", what, in_quotes(name));
  if (known.empty()) return message + "; there are none";
  if (likely_meant(name, known) == nullptr && known.size() <= listed_names)
    return fmt::format("{}; choose from {}", message, fmt::join(known, ", "));
  return fmt::format("{}; did you mean {}?", message, in_quotes(*nearest(name, known).second));
}

}  // namespace kumosim
