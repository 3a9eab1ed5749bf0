#pragma once

#include <bit>
#include <cstdint>

#include "engine/kernel/prefetch.hpp"

namespace kumosim {

/// A method to call when something has happened, with its `Results`. Unlike std::function it never allocates.
template <class... Results>
class Completion {
public:
  Completion() = default;

  template <auto Method, class Object>
  static Completion to(Object* object) {
    static constexpr Functions functions{
        [](void* self, std::uint32_t, Results... results) { (static_cast<Object*>(self)->*Method)(results...); },
        prefetch_as<Object>};
    return {&functions, object, 0};
  }

  /// The method gets `subject`, an id or a 32-bit index, before the results.
  template <auto Method, class Object, class Subject>
  static Completion to(Object* object, Subject subject) {
    static constexpr Functions functions{[](void* self, std::uint32_t bits, Results... results) {
                                           (static_cast<Object*>(self)->*Method)(std::bit_cast<Subject>(bits),
                                                                                 results...);
                                         },
                                         prefetch_as<Object>};
    return {&functions, object, std::bit_cast<std::uint32_t>(subject)};
  }

  void operator()(Results... results) const { functions_->call(object_, subject_, results...); }
  void prefetch_object(int depth) const { functions_->prefetch(object_, depth); }

private:
  struct Functions {
    void (*call)(void*, std::uint32_t, Results...);
    void (*prefetch)(const void*, int);
  };

  template <class Object>
  static void prefetch_as(const void* object, int depth) {
    prefetch(static_cast<const Object*>(object), depth);
  }

  Completion(const Functions* functions, void* object, std::uint32_t subject)
      : functions_(functions), object_(object), subject_(subject) {}

  const Functions* functions_ = nullptr;
  void* object_ = nullptr;
  std::uint32_t subject_ = 0;
};

using Call = Completion<>;

}  // namespace kumosim
