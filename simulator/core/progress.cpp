#include "core/progress.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

namespace kumosim {

Progress::Progress(std::string label) : label_(std::move(label)), terminal_(isatty(STDERR_FILENO) != 0) {}

Progress::~Progress() {
  if (drawn_ && terminal_) std::fputs("\r\033[K", stderr);
}

bool Progress::is_due() const {
  using namespace std::chrono_literals;
  return Clock::now() - last_ >= (terminal_ ? 250ms : 10s);
}

void Progress::update(double fraction, const std::string& detail) {
  const Clock::time_point now = Clock::now();
  last_ = now;
  drawn_ = true;
  std::string line = fmt::format("{} {}", label_, detail);
  if (fraction > 0) {
    fraction = std::min(fraction, 1.0);
    const double left = std::chrono::duration<double>(now - started_).count() * (1 - fraction) / fraction;
    line = fmt::format("{} [{:<20}] {}, {:.0f} s left", label_,
                       std::string(static_cast<std::size_t>(fraction * 20), '#'), detail, left);
  }
  fmt::print(stderr, "{}{}{}", terminal_ ? "\r" : "", line, terminal_ ? "\033[K" : "\n");
}

}  // namespace kumosim
