#pragma once

#include <boost/container/small_vector.hpp>
#include <cstdint>
#include <memory>

namespace kumosim {

/// Makes a vector count in 32 bits. A large run has millions of short ones.
template <class T>
struct ShortAllocator : std::allocator<T> {
  using size_type = std::uint32_t;
  using std::allocator<T>::allocator;
};

template <class T, std::size_t N>
using SmallVector = boost::container::small_vector<T, N, ShortAllocator<T>>;

}  // namespace kumosim
