#pragma once

#include <algorithm>
#include <cstddef>

namespace kumosim {

/// In a large run, most of the time would go on waiting for one object after another to come from memory. So the
/// agenda has the objects of its next calls fetched side by side, one step down each chain of pointers at a time.
///
/// Depth 0 fetches the object. A greater one reads it, and has it pass `depth - 1` on to what its call will need, if
/// it has a method `prefetch_next`. Nothing but speed depends on this.
template <class Object>
void prefetch(const Object* object, int depth) {
  constexpr std::size_t cache_line = 64;
  constexpr std::size_t most_bytes = 4 * cache_line;
  if (depth > 0) {
    if constexpr (requires { object->prefetch_next(0); }) {
      if (object != nullptr) object->prefetch_next(depth - 1);
    }
  } else if constexpr (sizeof(Object) <= most_bytes) {
    const auto* bytes = reinterpret_cast<const char*>(object);
    for (std::size_t offset = 0; offset < sizeof(Object); offset += cache_line) __builtin_prefetch(bytes + offset);
    if (alignof(Object) < std::min(sizeof(Object), cache_line)) __builtin_prefetch(bytes + sizeof(Object) - 1);
    asm volatile("");  // or GCC drops the calls of what it takes for a function with no effect
  }
}

}  // namespace kumosim
