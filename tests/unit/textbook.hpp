#pragma once

#include <algorithm>
#include <string>
#include <vector>

namespace kumosim::test {

/// A job on a machine of like processors, in whole seconds.
struct PlainJob {
  int arrival;
  int run_time;  ///< at least 1
  int estimate;  ///< at least the run time
  int size;
  int start = -1;
  int booked = -1;
};

/// The three schedulers as textbooks give them, second by second, with nothing of the simulator.
class Textbook {
public:
  Textbook(std::vector<PlainJob> jobs, int processors) : jobs_(std::move(jobs)), processors_(processors) {}

  std::vector<double> starts(const std::string& policy) {
    for (now_ = 0; std::ranges::count(jobs_, -1, &PlainJob::start) > 0; ++now_)
      policy == "conservative" ? book_all() : start_first(policy == "easy");
    std::vector<double> starts;
    starts.reserve(jobs_.size());
    for (const PlainJob& job : jobs_) starts.push_back(job.start);
    return starts;
  }

private:
  [[nodiscard]] bool waits(const PlainJob& job) const { return job.start < 0 && job.arrival <= now_; }

  /// As far as is known now.
  [[nodiscard]] int free_at(int time) const {
    int free = processors_;
    for (const PlainJob& job : jobs_) {
      const bool has_ended = job.start >= 0 && job.start + job.run_time <= now_;
      const int from = job.start >= 0 ? job.start : job.booked;
      if (from >= 0 && !has_ended && from <= time && time < from + job.estimate) free -= job.size;
    }
    return free;
  }

  [[nodiscard]] int earliest(const PlainJob& job) const {
    int start = now_;
    for (int time = now_; time < start + job.estimate; ++time) {
      if (free_at(time) < job.size) start = time + 1;
    }
    return start;
  }

  void start_first(bool backfills) {
    PlainJob* first = nullptr;
    for (PlainJob& job : jobs_) {
      if (!waits(job) || (first != nullptr && (!backfills || job.size > free_at(now_)))) continue;
      const int start = earliest(job);
      if (start == now_) {
        job.start = now_;
      } else if (first == nullptr) {
        first = &job;
        job.booked = start;
      }
    }
    if (first != nullptr) first->booked = -1;
  }

  void book_all() {
    const auto ends_now = [&](const PlainJob& job) { return job.start >= 0 && job.start + job.run_time == now_; };
    const bool has_ends = std::ranges::any_of(jobs_, ends_now);
    for (PlainJob& job : jobs_) {
      if (!waits(job) || (job.booked >= 0 && !has_ends)) continue;
      job.booked = -1;
      job.booked = earliest(job);
    }
    for (PlainJob& job : jobs_) {
      if (waits(job) && job.booked == now_) job.start = now_;
    }
  }

  std::vector<PlainJob> jobs_;
  int processors_;
  int now_ = 0;
};

}  // namespace kumosim::test
