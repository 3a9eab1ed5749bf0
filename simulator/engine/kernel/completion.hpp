#pragma once

#include <bit>
#include <cstdint>

namespace kumosim {

/// A method to call when something has happened, with its `Results`. Unlike std::function it never allocates.
template <class... Results>
class Completion {
public:
  Completion() = default;

  template <auto Method, class Object>
  static Completion to(Object* object) {
    const auto call = [](void* self, std::uint32_t, Results... results) {
      (static_cast<Object*>(self)->*Method)(results...);
    };
    return {call, object, 0};
  }

  /// The method gets `subject`, an id or a 32-bit index, before the results.
  template <auto Method, class Object, class Subject>
  static Completion to(Object* object, Subject subject) {
    const auto call = [](void* self, std::uint32_t bits, Results... results) {
      (static_cast<Object*>(self)->*Method)(std::bit_cast<Subject>(bits), results...);
    };
    return {call, object, std::bit_cast<std::uint32_t>(subject)};
  }

  void operator()(Results... results) const { function_(object_, subject_, results...); }
  [[nodiscard]] const void* object() const { return object_; }

private:
  using Function = void (*)(void*, std::uint32_t, Results...);

  Completion(Function function, void* object, std::uint32_t subject)
      : function_(function), object_(object), subject_(subject) {}

  Function function_ = nullptr;
  void* object_ = nullptr;
  std::uint32_t subject_ = 0;
};

using Call = Completion<>;

}  // namespace kumosim
