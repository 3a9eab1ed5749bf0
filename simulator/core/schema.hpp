#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/distribution.hpp"
#include "core/error.hpp"
#include "core/units.hpp"

namespace kumosim {

/// A name as the user wrote it, kept with its position until it can be looked up.
struct Name {
  std::string text;
  Location where;

  [[nodiscard]] bool empty() const { return text.empty(); }
};

constexpr std::size_t unlimited = std::numeric_limits<std::uint32_t>::max();

/// One value of an input file. Code declares the forms that the value may take, once; the parser, the reference page
/// and the editor schema are three implementations of this interface. Several forms may be declared side by side.
class Value {
public:
  using Declare = std::function<void(Value&)>;
  using Set = std::function<void(const std::string&)>;
  enum class Need { optional, required };

  struct Scalar {
    std::string type;
    std::string default_text;
    std::vector<std::string> choices;
  };

  virtual ~Value() = default;

  /// Single words and numbers. `set` throws ValueError to refuse one.
  virtual void scalar(const Scalar& form, const Set& set) = 0;
  virtual void list(const Declare& item) = 0;
  /// A list of mappings, in which one alone may stand without brackets.
  virtual void one_or_list(const Declare& item) = 0;
  /// Anything, as YAML text.
  virtual void any(const Set& set) = 0;
  /// A mapping whose keys are the user's own names.
  virtual void entries(const std::function<void(const Name&, Value&)>& entry) = 0;
  /// Names a form that is used in several places, so that it is described once.
  virtual void shape(std::string_view /*name*/, const Declare& declare) { declare(*this); }
  /// Adds all keys of such a form to this mapping.
  virtual void include(std::string_view /*name*/, const Declare& declare) { declare(*this); }
  /// A rule across keys, tested once they have all been read without error. It throws ValueError if broken.
  virtual void check(const std::function<void()>& /*rule*/) {}
  /// Whether forms are being listed rather than read, so that every alternative should be declared.
  [[nodiscard]] virtual bool describing() const { return true; }
  [[nodiscard]] virtual Location where() const { return {}; }
  /// What paths in this value are relative to.
  [[nodiscard]] virtual std::filesystem::path folder() const { return {}; }
  /// A file named relative to the file that holds this value.
  virtual void file(std::filesystem::path& /*target*/) { scalar({"file", "", {}}, {}); }

  /// One key of a mapping. Returns whether it was given.
  bool key(std::string_view name, std::string_view help, const Declare& declare, Need need = Need::optional) {
    return member(name, help, declare, need);
  }
  bool key(std::string_view name, std::string_view help, double& target, Unit unit, Need need = Need::optional) {
    return member(
        name, help, [&](Value& value) { value.quantity(target, unit); }, need);
  }
  bool key(std::string_view name, std::string_view help, Distribution& target, Unit unit, Need need = Need::optional) {
    return member(
        name, help, [&](Value& value) { value.distribution(target, unit); }, need);
  }
  /// A key that holds a name, a text, a count, a flag, a file, or a list of names.
  template <class Plain>
  requires(!std::is_invocable_v<Plain, Value&>) bool key(std::string_view name, std::string_view help, Plain& target,
                                                         Need need = Need::optional) {
    return member(
        name, help, [&](Value& value) { value.plain(target); }, need);
  }
  /// A key that holds one of the words, which are in the order of the enumeration.
  template <class Enum>
  bool choice(std::string_view name, std::string_view help, Enum& target, const std::vector<std::string>& words) {
    const auto declare = [&](Value& value) {
      value.one_of(words, words.at(static_cast<std::size_t>(target)),
                   [&](std::size_t i) { target = static_cast<Enum>(i); });
    };
    return member(name, help, declare, Need::optional);
  }

  void quantity(double& target, Unit unit);
  void positive(double& target, Unit unit);
  void distribution(Distribution& target, Unit unit);
  void count(std::size_t& target, std::size_t least, std::size_t most = unlimited);
  void one_of(const std::vector<std::string>& words, const std::string& usual,
              const std::function<void(std::size_t)>& set);
  void plain(std::size_t& target) { count(target, 0); }
  void plain(bool& target);
  void plain(std::string& target);
  void plain(Name& target);
  void plain(std::vector<Name>& target);
  void plain(std::filesystem::path& target) { file(target); }

protected:
  virtual bool member(std::string_view name, std::string_view help, const Declare& declare, Need need) = 0;
  virtual void note_currency(const std::string& /*code*/) {}
};

constexpr Value::Need required = Value::Need::required;

/// Folds letter case and `-`, `_` and space, which people mix freely in keywords.
std::string keyword(std::string_view text);
/// Nothing unless it is `true`, `false` or a word for one of them.
std::optional<bool> as_flag(std::string_view text);

}  // namespace kumosim
