#pragma once

#include "engine/window.hpp"
#include "model/ledger.hpp"

namespace kumosim {

/// Follows what is reserved over time.
class ReservationStats {
public:
  explicit ReservationStats(const Platform& platform);

  void change(double now, const Claims& claims, int sign);
  /// Call each once, as the window opens and closes.
  void open(double now);
  void close(double now);

  /// Shares of a resource's capacity; for a word of slots, of its slots. All are within the window.
  /// A window that takes no time has the shares with which it ends.
  struct Shares {
    double mean = 0;
    double peak = 0;
    double at_end = 0;
  };
  [[nodiscard]] Shares of(ResourceId resource) const;
  /// Of the dimension that is fullest.
  [[nodiscard]] Shares of(DeviceId device) const;
  /// The mean share of free boards that lie outside the largest connected free region of their fabric.
  [[nodiscard]] double board_fragmentation() const { return mean(board_fragmentation_); }
  /// The mean share of free GPU capacity that lies on GPUs that are partly taken.
  [[nodiscard]] double gpu_fragmentation() const { return mean(gpu_fragmentation_); }

private:
  struct Level {
    double value = 0;
    double area = 0;
  };
  struct Use {
    double reserved = 0;
    double area = 0;  ///< what must be added to `reserved` times the whole span to give its integral
    double peak = 0;
  };
  struct FreeBoards {
    double all = 0;
    double outside_largest = 0;
  };

  [[nodiscard]] double mean(const Level& level) const { return span_ > 0 ? level.area / span_ : level.value; }
  [[nodiscard]] double capacity(ResourceId resource) const;
  [[nodiscard]] double taken(DeviceId device) const;
  void count_gpu(DeviceId device, double sign);
  void count_boards(FabricId fabric);
  void advance(double now);

  const Platform& platform_;
  Window window_ = Window::warming_up;
  double opened_at_ = 0;
  double since_ = 0;
  double span_ = 0;
  std::vector<Use> uses_;
  std::vector<bool> is_gpu_;
  double free_gpus_ = 0;
  double stranded_gpus_ = 0;
  std::vector<FreeBoards> free_boards_;
  FreeBoards all_free_boards_;
  Level board_fragmentation_;
  Level gpu_fragmentation_;
};

}  // namespace kumosim
