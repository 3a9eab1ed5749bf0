#pragma once

#include <chrono>
#include <string>

namespace kumosim {

/// A progress bar on standard error. It appears only once work has gone on for a while, and is a plain line every
/// ten seconds when standard error is not a terminal.
class Progress {
public:
  explicit Progress(std::string label);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  /// Whether it is time for an update.
  [[nodiscard]] bool is_due() const;
  /// `fraction` is 0 when the total is unknown.
  void update(double fraction, const std::string& detail);

private:
  using Clock = std::chrono::steady_clock;

  std::string label_;
  bool terminal_;
  bool drawn_ = false;
  Clock::time_point started_ = Clock::now();
  Clock::time_point last_ = started_;
};

}  // namespace kumosim
