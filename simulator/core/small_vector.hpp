#pragma once

#include <boost/container/small_vector.hpp>
#include <cstdint>
#include <memory>
#include <span>

namespace kumosim {

/// Makes a vector count in 32 bits. A large run has millions of short ones.
template <class T>
struct ShortAllocator : std::allocator<T> {
  using size_type = std::uint32_t;
  using std::allocator<T>::allocator;
};

template <class T, std::size_t N>
using SmallVector = boost::container::small_vector<T, N, ShortAllocator<T>>;

/// For lists that are mostly empty: it is a word smaller than std::vector.
template <class T>
using ShortVector = boost::container::vector<T, ShortAllocator<T>>;

/// Boost's iterators do not say that they are contiguous.
template <class T, std::size_t N>
std::span<const T> span_of(const SmallVector<T, N>& items) {
  return {items.data(), items.size()};
}

}  // namespace kumosim
