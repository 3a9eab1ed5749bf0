#pragma once

#include "input/tables/time_trace.hpp"
#include "model/application.hpp"

namespace kumosim {

void declare_application(Value& value, Application& application);
void declare_invocations(Value& value, InvocationPlan& plan);
void declare_work(Value& value, Work& work, Unit unit);
/// The keys `every` and `rate`. Returns whether either was given.
bool declare_gaps(Value& value, Distribution& gap);
void declare_date_order(Value& value, DateOrder& order);

}  // namespace kumosim
