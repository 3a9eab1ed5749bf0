#pragma once

#include <boost/container/deque.hpp>

namespace kumosim {

/// Objects at fixed addresses that are reused rather than freed. One that is taken holds what its last user left.
template <class T>
class ObjectPool {
public:
  struct Member : T {
    Member* next_free = nullptr;
  };
  using Members =
      boost::container::deque<Member, void, boost::container::deque_options_t<boost::container::block_size<256>>>;

  T& take() {
    if (first_free_ == nullptr) return all_.emplace_back();
    Member& member = *first_free_;
    first_free_ = member.next_free;
    return member;
  }
  void give_back(T& object) {
    auto& member = static_cast<Member&>(object);
    member.next_free = first_free_;
    first_free_ = &member;
  }
  /// Both those in use and those that are not.
  Members& all() { return all_; }

private:
  Members all_;
  Member* first_free_ = nullptr;
};

}  // namespace kumosim
