#include "input/yaml/description.hpp"

#include <fmt/format.h>

#include <list>
#include <set>

#include "core/text.hpp"
#include "input/yaml/form.hpp"

namespace kumosim {
namespace {

class Tables {
public:
  std::string write(const std::string& root, const Form& form) {
    for (sections_.emplace_back(root, &form); !sections_.empty(); sections_.pop_front()) {
      const auto [title, section] = sections_.front();
      text_ += fmt::format("\n## {}\n\n| key | value | default | meaning |\n|---|---|---|---|\n", title);
      next_ = std::next(sections_.begin());
      for (const Form::Key& key : section->keys) {
        const bool is_shape = title == "distribution";
        const std::string usual = key.form.scalars.empty() || is_shape ? "" : key.form.scalars[0].default_text;
        text_ += fmt::format("| `{}` | {} | {} | {} |\n", key.name,
                             is_shape ? (key.form.items.empty() ? "amount" : "list")
                                      : describe(key.form, title == root ? key.name : title + "." + key.name),
                             key.required                     ? "required"
                             : usual == "0" || usual == "0 s" ? "0"
                                                              : usual,
                             key.help);
      }
      for (const Form& part : section->included)
        text_ += fmt::format("\nIt also takes every key of {}.\n", describe(part, title));
    }
    return text_;
  }

private:
  std::string describe(const Form& form, const std::string& path) {
    std::vector<std::string> options;
    if (form.is_any) options.emplace_back("any");
    for (const Value::Scalar& scalar : form.scalars)
      options.push_back(scalar.choices.empty() ? scalar.type : fmt::format("`{}`", fmt::join(scalar.choices, "`, `")));
    for (const Form& item : form.items) options.push_back("list of " + describe(item, path));
    for (const Form& entry : form.named) options.push_back("names, each with " + describe(entry, path));
    if (!form.keys.empty()) {
      const std::string title = form.shape_name.empty() ? path : form.shape_name;
      if (titles_.insert(title).second) sections_.emplace(next_, title, &form);
      options.push_back(fmt::format("[{}](#{})", title.substr(title.rfind('.') + 1),
                                    replace_all(replace_all(title, ".", ""), " ", "-")));
    }
    // The section of a named form cannot tell what this use adds to it.
    for (const Form& part : form.included) {
      if (form.shape_name == "distribution") options.push_back(describe(part, path));
    }
    return fmt::format("{}", fmt::join(options, " or "));
  }

  std::list<std::pair<std::string, const Form*>> sections_;
  decltype(sections_)::iterator next_;
  std::set<std::string> titles_;
  std::string text_;
};

}  // namespace

std::string reference_tables(const std::vector<std::pair<std::string, Value::Declare>>& kinds_of_file) {
  Tables tables;
  std::string text;
  for (const auto& [root, declare] : kinds_of_file) {
    Form form;
    declare(form);
    text = tables.write(root, form);
  }
  return text;
}

}  // namespace kumosim
