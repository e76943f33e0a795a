#include "cost/transformer/constants.hpp"

namespace shardshift::transformer {

const Constants& fitted_constants() {
  static constexpr Constants constants{
      .shared = {0.3, 6, 3, 256, 64, 30, 4, 40, 0.85, 24, 3, 0.1, 0.6, 0.2, 0.8, 0.8, 0.004},
      .chips = {{{0.95, 0.9, 0.7, 0.4},
                 {0.9, 0.9, 0.7, 0.27},
                 {0.62, 0.9, 0.4, 0.2},
                 {0.75, 0.9, 0.65, 0.15}}},
      .kernels = {{{1, 1, 1.2, 1, 2},
                   {0.85, 1, 1.2, 1, 10},
                   {0.85, 2, 1.5, 1.3, 10},
                   {0.6, 1.5, 1.5, 1.15, 10},
                   {0.85, 2, 1.5, 1.3, 10},
                   {1, 1.5, 1, 1, 4}}},
      .frameworks = {{{0.6, 0.85, 0.8, 8, 20, 0.04, 3},
                      {0.4, 0.85, 1.5, 8, 20, 0.05, 3},
                      {0, 0.85, 1.5, 8, 20, 0.05, 3},
                      {0.3, 0.6, 2.8, 60, 20, 0.05, 4},
                      {0, 0.7, 1, 8, 20, 0.1, 3}}},
  };
  return constants;
}

}  // namespace shardshift::transformer
