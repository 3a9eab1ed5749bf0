#pragma once

#include <list>

#include "core/schema.hpp"

namespace kumosim {

/// Records every form that is declared.
class Form final : public Value {
public:
  struct Key;

  void scalar(const Scalar& form, const Set& /*set*/) override { scalars.push_back(form); }
  void list(const Declare& item) override { item(items.emplace_back()); }
  void one_or_list(const Declare& item) override {
    list(item);
    item_may_stand_alone = true;
  }
  void any(const Set& /*set*/) override { is_any = true; }
  void entries(const std::function<void(const Name&, Value&)>& entry) override { entry({}, named.emplace_back()); }
  void shape(std::string_view name, const Declare& declare) override {
    shape_name = name;
    declare(*this);
  }
  void include(std::string_view name, const Declare& declare) override { included.emplace_back().shape(name, declare); }
  bool member(std::string_view name, std::string_view help, const Declare& declare, Need need) override;

  std::vector<Scalar> scalars;
  std::list<Form> items;
  std::list<Form> named;
  std::list<Form> included;
  std::list<Key> keys;
  std::string shape_name;
  bool item_may_stand_alone = false;
  bool is_any = false;
};

struct Form::Key {
  std::string name;
  std::string help;
  bool required;
  Form form;
};

}  // namespace kumosim
