#pragma once

// Several reductions in one pass. std::tuple would not serve: it is not trivially copyable.

#include <cstddef>
#include <type_traits>
#include <utility>

#include "yoke/core/config.hpp"
#include "yoke/core/reducers.hpp"

namespace yoke {

/// One value for each reducer of a `Several`. It unpacks with structured bindings.
template <class... Types>
struct Values {};

template <class First, class... Rest>
struct Values<First, Rest...> {
  Values() = default;

  YOKE_FUNCTION Values(const First& first_value, const Rest&... other_values)
      : first(first_value), rest{other_values...} {}

  YOKE_FUNCTION Values(const First& first_value, const Values<Rest...>& other_values)
      : first(first_value), rest(other_values) {}

  /// Converts each value, so that a kernel may return `Values{x, 1}` for a count of any type.
  template <class... Others>
    requires(sizeof...(Others) == 1 + sizeof...(Rest))
  YOKE_FUNCTION Values(const Values<Others...>& other) : first(other.first), rest(other.rest) {}

  template <std::size_t Place>
  YOKE_FUNCTION auto get() const {
    if constexpr (Place == 0) {
      return first;
    } else {
      return rest.template get<Place - 1>();
    }
  }

  First first;
  Values<Rest...> rest;
};

template <class... Types>
YOKE_FUNCTION Values(Types...) -> Values<Types...>;

/// A reducer made of others: `Several(Sum<double>{}, Max<double>{})`. Each part gives the bits
/// that it would give alone, and takes and finishes as it would alone.
template <class... Reducers>
class Several {
 public:
  using Value = Values<>;

  YOKE_FUNCTION Value identity() const { return {}; }
  YOKE_FUNCTION Value combine(const Value&, const Value&) const { return {}; }
};

template <class First, class... Rest>
class Several<First, Rest...> {
  using Terms = Values<detail::ReducerTerm<First>, detail::ReducerTerm<Rest>...>;
  using Results = Values<detail::ReducerResult<First>, detail::ReducerResult<Rest>...>;

 public:
  using Value = Values<typename First::Value, typename Rest::Value...>;
  using Signature =
      std::conditional_t<(detail::TakesTerms<First> || ... || detail::TakesTerms<Rest>),
                         Reduces<Terms, Results>, void>;

  Several() = default;
  YOKE_FUNCTION explicit Several(const First& first, const Rest&... rest)
      : first_(first), rest_{rest...} {}

  YOKE_FUNCTION Value identity() const { return {first_.identity(), rest_.identity()}; }

  YOKE_FUNCTION Value combine(const Value& a, const Value& b) const {
    return {first_.combine(a.first, b.first), rest_.combine(a.rest, b.rest)};
  }

  YOKE_FUNCTION void take(Value& value, const Terms& terms) const {
    detail::take_term(first_, value.first, terms.first);
    detail::take_term(rest_, value.rest, terms.rest);
  }

  YOKE_FUNCTION Results finish(const Value& total) const {
    return {detail::finish_value(first_, total.first), detail::finish_value(rest_, total.rest)};
  }

 private:
  First first_;
  Several<Rest...> rest_;
};

template <class... Reducers>
YOKE_FUNCTION Several(Reducers...) -> Several<Reducers...>;

}  // namespace yoke

// NOLINTBEGIN(bugprone-std-namespace-modification): structured bindings ask for these two.
template <class... Types>
struct std::tuple_size<yoke::Values<Types...>>
    : std::integral_constant<std::size_t, sizeof...(Types)> {};

template <std::size_t Place, class... Types>
struct std::tuple_element<Place, yoke::Values<Types...>> {
  // NOLINTNEXTLINE(readability-identifier-naming)
  using type = decltype(std::declval<yoke::Values<Types...>>().template get<Place>());
};
// NOLINTEND(bugprone-std-namespace-modification)
