#include "core/schema.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/text.hpp"

namespace kumosim {

std::string keyword(std::string_view text) {
  std::string result = lower_case(trim(text));
  std::ranges::replace_if(
      result, [](char c) { return c == '-' || c == ' '; }, '_');
  return result;
}

void Value::quantity(double& target, Unit unit) {
  scalar({std::string(unit_name(unit)), describing() ? format_quantity(target, unit) : "", {}},
         [&](const std::string& text) {
           if (target == infinity && means_infinity(text)) return;  // as it is by default
           const Quantity parsed = parse_quantity(text, unit);
           target = parsed.value;
           if (!parsed.currency.empty()) note_currency(parsed.currency);
         });
}

void Value::positive(double& target, Unit unit) {
  quantity(target, unit);
  check([&] {
    if (target <= 0) throw ValueError("must be above zero");
  });
}

void Value::distribution(Distribution& target, Unit unit) {
  using Shape = Distribution::Shape;
  quantity(target.first, unit);
  shape("distribution", [&](Value& value) {
    const auto choose = [&](Value& at, Shape shape) {
      at.check([&] {
        if (!target.is_constant()) throw ValueError("is a second distribution; give one");
        target.shape = shape;
      });
    };
    const auto of_values = [&](Shape shape) {
      return [&, shape](Value& list) {
        std::vector<double>& values = target.choices;
        list.list([&](Value& item) { item.quantity(values.emplace_back(), unit); });
        choose(list, shape);
        list.check([&] {
          if (values.empty()) throw ValueError("needs values");
          if (shape == Shape::choice) return;
          if (values.size() != 2) throw ValueError("needs two values");
          if (shape == Shape::uniform && values[0] > values[1]) throw ValueError("needs the lower value first");
          target.first = values[0];
          target.second = values[1];
        });
      };
    };
    value.key("exponential", "The mean.", [&](Value& mean) {
      mean.quantity(target.first, unit);
      choose(mean, Shape::exponential);
    });
    value.key("uniform", "`[low, high]`.", of_values(Shape::uniform));
    value.key("normal", "`[mean, standard deviation]`; a negative draw counts as 0.", of_values(Shape::normal));
    value.key("lognormal", "`[mean, standard deviation]` of the amount itself.", of_values(Shape::lognormal));
    value.key("choice", "Values of equal chance.", of_values(Shape::choice));
  });
}

void Value::count(std::size_t& target, std::size_t least, std::size_t most) {
  scalar({"count", target == unlimited ? "unlimited" : std::to_string(target), {}}, [&](const std::string& text) {
    const std::size_t parsed = means_infinity(text) ? unlimited : parse_count(text);
    if (parsed < least) throw ValueError(fmt::format("{} must be at least {}", in_quotes(text), least));
    if (parsed > most) throw ValueError(fmt::format("{} is above the limit of {}", in_quotes(text), most));
    target = parsed;
  });
}

void Value::one_of(const std::vector<std::string>& words, const std::string& usual,
                   const std::function<void(std::size_t)>& set) {
  scalar({"word", usual, words}, [&](const std::string& text) {
    const auto found = std::ranges::find(words, keyword(text), keyword);
    if (found == words.end()) throw ValueError("has the " + unknown_name("value", text, words));
    set(static_cast<std::size_t>(found - words.begin()));
  });
}

std::optional<bool> as_flag(std::string_view text) {
  const std::string word = keyword(text);
  if (word == "true" || word == "yes" || word == "on") return true;
  if (word == "false" || word == "no" || word == "off") return false;
  return {};
}

void Value::plain(bool& target) {
  scalar({"flag", target ? "true" : "false", {}}, [&](const std::string& text) {
    const std::optional<bool> flag = as_flag(text);
    if (!flag) throw ValueError(in_quotes(text) + " is not true or false");
    target = *flag;
  });
}

void Value::plain(std::string& target) {
  scalar({"text", target, {}}, [&](const std::string& text) { target = text; });
}

void Value::plain(Name& target) {
  scalar({"name", target.text, {}}, [&](const std::string& text) { target = {text, where()}; });
}

void Value::plain(std::vector<Name>& target) {
  scalar({"name", "", {}}, [&](const std::string& text) { target.push_back({text, where()}); });
  list([&](Value& item) { item.plain(target.emplace_back()); });
}

}  // namespace kumosim
