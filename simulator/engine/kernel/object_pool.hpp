#pragma once

#include <deque>
#include <vector>

namespace kumosim {

/// Objects at fixed addresses that are reused rather than freed. One that is taken holds what its last user left.
template <class T>
class ObjectPool {
public:
  T& take() {
    if (free_.empty()) return all_.emplace_back();
    T* object = free_.back();
    free_.pop_back();
    return *object;
  }
  void give_back(T& object) { free_.push_back(&object); }
  /// Both those in use and those that are not.
  std::deque<T>& all() { return all_; }

private:
  std::deque<T> all_;
  std::vector<T*> free_;
};

}  // namespace kumosim
