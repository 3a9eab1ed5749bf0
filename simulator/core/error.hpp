#pragma once

#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace kumosim {

/// A position in an input file. Line 0 means the file as a whole.
struct Location {
  std::shared_ptr<const std::string> file;
  std::size_t line = 0;
  std::size_t column = 0;

  static Location of_file(std::string name);
  [[nodiscard]] Location at(std::size_t new_line, std::size_t new_column) const { return {file, new_line, new_column}; }
  /// "file:line:column: severity: cause", as compilers write it.
  [[nodiscard]] std::string message(std::string_view severity, std::string_view cause) const;
};

/// Bad input or usage. The program exits with status 2.
class InputError : public std::runtime_error {
public:
  InputError(const Location& where, std::string_view cause) : std::runtime_error(where.message("error", cause)) {}
  explicit InputError(const std::vector<std::string>& messages);
};

/// A bad value whose position only the caller knows.
class ValueError : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

/// For a run that cannot account for a request or an invocation. The program exits with status 1.
std::logic_error lost_track_of(const std::string& what);

/// Gathers errors, so that one pass reports them all.
class Diagnostics {
public:
  void error(const Location& where, std::string_view cause) { add(where.message("error", cause)); }

  /// Runs a step and records its failure instead of stopping. Returns whether it succeeded.
  template <class Step>
  bool attempt(const Location& where, Step&& step) {
    try {
      step();
      return true;
    } catch (const ValueError& failure) {
      error(where, failure.what());
    } catch (const InputError& failure) {
      if (errors_.size() >= max_errors) throw;
      add(failure.what());
    }
    return false;
  }

  [[nodiscard]] std::size_t count() const { return count_; }
  void throw_if_any() const;

private:
  static constexpr std::size_t max_errors = 50;
  void add(std::string message);

  std::vector<std::string> errors_;
  std::size_t count_ = 0;
};

/// The known name that this one could be a slip for, or null.
const std::string* likely_meant(std::string_view name, const std::vector<std::string>& known);
/// `unknown policy "optimum"; did you mean "optimal"?`
std::string unknown_name(std::string_view what, std::string_view name, const std::vector<std::string>& known);

}  // namespace kumosim
