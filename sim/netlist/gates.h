// CXXRTL's operators on single bits, without their loops over the words of a value.
// A netlist has tens of thousands of them in one function, and GCC takes quadratic time to remove the loops.

#ifndef __clang__
#pragma GCC optimize("O1")
#endif

#include <cxxrtl/cxxrtl.h>

namespace cxxrtl {

template <> CXXRTL_ALWAYS_INLINE bool value<1>::is_zero() const { return !data[0]; }
template <> CXXRTL_ALWAYS_INLINE bool value<1>::operator==(const value<1> &other) const {
    return data[0] == other.data[0];
}

} // namespace cxxrtl

namespace cxxrtl_yosys {

#define GATE(name, operation)                                                                       \
    template <> CXXRTL_ALWAYS_INLINE value<1> name<1, 1, 1>(const value<1> &a, const value<1> &b) { \
        return value<1>{a.data[0] operation b.data[0]};                                             \
    }
GATE(and_uu, &)
GATE(or_uu, |)
GATE(xor_uu, ^)
template <> CXXRTL_ALWAYS_INLINE value<1> not_u<1, 1>(const value<1> &a) { return value<1>{a.data[0] ^ 1}; }

} // namespace cxxrtl_yosys
